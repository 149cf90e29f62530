package recording

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/itda-go/itda/setup/internal/draft"
	"github.com/itda-go/itda/setup/internal/route"
	"github.com/itda-go/itda/types/form"
	"github.com/itda-go/itda/types/har"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/redact"
	"github.com/itda-go/itda/types/shape"
	"github.com/itda-go/itda/types/spec"
)

// A field is one value that a request sent, redacted.
type field struct {
	name  string
	value jsontree.Value // nil if it was empty
}

// formFields gives typed values to a query or a form, less its files.
func formFields(params []har.Param) []field {
	var fields []field
	for _, p := range params {
		f := field{name: p.Name}
		if p.Value != "" {
			f.value = valueOf(p.Value)
		}
		if p.FileName == "" {
			fields = append(fields, f)
		}
	}
	return fields
}

func jsonFields(body jsontree.Value) []field {
	object, _ := body.(jsontree.Object)
	fields := make([]field, len(object))
	for i, m := range object {
		fields[i] = field{m.Key, m.Value}
	}
	return fields
}

// isFixed reports whether f is part of the action rather than an input.
func (r *capture) isFixed(f field) bool {
	kind, value := jsontree.Kind(f.value), jsontree.Text(f.value)
	return (kind == "string" || f.name == "api-version") && value != blanked && f.name != "_method" && r.isRouting(f.name, value)
}

// inputs returns an input for each field that pick finds in any sample.
func (a *action) inputs(pick func(*call) []field) []spec.Input {
	type use struct {
		shape   jsontree.Value
		samples int // that gave it a value
		repeats bool
	}
	var order []string
	uses := map[string]*use{}
	for _, c := range a.samples {
		given := map[string]bool{}
		for _, f := range pick(c) {
			if uses[f.name] == nil {
				order, uses[f.name] = append(order, f.name), &use{}
			}
			u := uses[f.name]
			if u.repeats = u.repeats || given[f.name]; f.value != nil && !given[f.name] {
				given[f.name], u.samples = true, u.samples+1
			}
			u.shape = shape.Union(u.shape, f.value)
			if u.shape == nil && u.samples > 0 {
				u.shape = jsontree.String(blanked) // a number once and a word once
			}
		}
	}
	var inputs []spec.Input
	for _, name := range order {
		u := uses[name]
		in := draft.InputLike(u.shape)
		in.Required, in.List = u.samples == len(a.samples), in.List || u.repeats || strings.HasSuffix(name, "[]")
		if a.settle(&in, field{name, u.shape}) {
			named := a.names.Field(name)
			in.Name, in.Wire = named.Name, named.Wire
			inputs = append(inputs, in)
		}
	}
	return inputs
}

// settle fills in the value of an input that is not the caller's to give, and
// reports whether the field is sent at all.
func (a *action) settle(in *spec.Input, f field) bool {
	control := a.formField(f.name)
	switch {
	case f.name == "_method" || f.name == a.queryKey:
		return false
	case a.isFixed(f):
		*in = spec.Input{Const: f.value}
	case f.value == jsontree.String(hidden) || redact.IsSecretName(f.name) || a.isPreset(control):
		placeholder := a.fetch(f.name)
		if *in = (spec.Input{Default: jsontree.String(placeholder)}); placeholder == "" {
			a.omitted.Add(f.name, false, noSource)
			return false
		}
	case a.submission != nil && a.submission.button != nil && a.submission.button.Name == f.name:
		*in = spec.Input{Const: jsontree.String(a.submission.button.Value)}
	case control.Type == "checkbox":
		in.Required, in.List = false, in.List && (control.Multiple || strings.HasSuffix(f.name, "[]"))
	case !control.IsEmpty() && !control.Required && a.isBlankForm():
		in.Required = false
	}
	return true
}

// isPreset reports whether the page fills in c, with more than the id of a record.
func (a *action) isPreset(c *form.Field) bool {
	value := c.Text()
	return c.Type == "hidden" && (value == pageToken || value != "" && !strings.Contains(value, blanked) && (!route.IsID(value) || a.isBlankForm()))
}

func (a *action) addBody() error {
	c := a.last
	if i := slices.IndexFunc(a.samples, func(c *call) bool { return c.json != nil || c.form != nil }); c.json == nil && c.form == nil && i >= 0 {
		c = a.samples[i]
	}
	body := &spec.Body{}
	switch {
	case c.encoding == "":
		return nil
	case strings.HasPrefix(c.encoding, "raw "):
		return fmt.Errorf("its body is %s, and itda sends JSON, forms and multipart", strings.TrimSpace(c.encoding))
	case c.json != nil:
		a.addJSON(body, c)
	case c.form == nil && c.encoding == multipartType:
		return errors.New("the recording lacks the names of its parts")
	case c.form == nil:
		return errors.New("the recording lacks its body")
	case c.encoding == formType:
		body.Form = a.inputs(func(c *call) []field { return formFields(c.form) })
	default:
		a.addMultipart(body, c)
	}
	if source := a.formPage(); source != nil && c.form != nil && source.charset() != "utf-8" {
		body.Charset = source.charset()
	}
	if body.JSON != nil || body.Form != nil || body.Multipart != nil {
		a.op.Body = body
	}
	return nil
}

// addJSON gives each key an input. An envelope such as {"issue": {…}} is opened,
// and a list or a table is one input.
func (a *action) addJSON(body *spec.Body, c *call) {
	if c.Request.Body.Type != jsonType {
		a.op.Headers = append(a.op.Headers, spec.Pair{Name: "Content-Type", Value: c.Request.Body.Type})
	}
	sent := shape.Union(valuesIn(a.samples, func(c *call) jsontree.Value { return c.json })...)
	object, isObject := sent.(jsontree.Object)
	if len(object) == 0 {
		in := draft.InputLike(sent)
		if in.Name, in.Required = a.names.Input(cmp.Or(map[bool]string{true: "body"}[isObject], "items")).Name, !isObject; isObject {
			in.Default, in.Schema = jsontree.Object{}, nil
		}
		body.JSON, body.JSONTemplate = []spec.Input{in}, jsontree.String("{{"+in.Name+"}}")
		return
	}
	envelope := ""
	if inner, _ := object[0].Value.(jsontree.Object); len(object) == 1 && len(inner) > 0 {
		envelope = jsontree.Join("", object[0].Key)
	}
	body.JSON = append([]spec.Input{}, a.inputs(func(c *call) []field {
		record, _ := jsontree.Find(c.json, envelope)
		return jsonFields(record)
	})...)
	for i := range body.JSON {
		in := &body.JSON[i]
		in.Nullable = in.Preset() == nil && a.sentNull(jsontree.Join(envelope, in.WireName()))
	}
	if envelope != "" {
		template := jsontree.Object{}
		for _, in := range body.JSON {
			template = append(template, jsontree.Member{Key: in.WireName(), Value: jsontree.String("{{" + in.Name + "}}")})
		}
		body.JSONTemplate = jsontree.Object{{Key: object[0].Key, Value: template}}
	}
}

// sentNull reports whether the body of any sample had null at pointer.
func (a *action) sentNull(pointer string) bool {
	return slices.ContainsFunc(a.samples, func(c *call) bool {
		value, found := jsontree.Find(c.json, pointer)
		return found && value == nil
	})
}

func (a *action) addMultipart(body *spec.Body, c *call) {
	body.Multipart = &spec.Multipart{Fields: a.inputs(func(c *call) []field { return formFields(c.form) })}
	for _, p := range c.form {
		switch file := body.Multipart.File; {
		case p.FileName == "":
		case file == nil:
			body.Multipart.File = &spec.FilePart{Name: p.Name, From: a.names.Input("file").Name, Optional: a.wentWithout(p.Name)}
		case file.Name != p.Name:
			a.omitted.Add(p.Name, false, "an action sends one file")
		}
	}
}

// wentWithout reports whether any sample had no file for the part called name.
func (a *action) wentWithout(name string) bool {
	return slices.ContainsFunc(a.samples, func(c *call) bool {
		return !slices.ContainsFunc(c.form, func(p har.Param) bool { return p.Name == name && p.FileName != "" && p.FileName != noFile })
	})
}

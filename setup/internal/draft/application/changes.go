package application

import (
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/itda-go/itda/setup/internal/draft"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/har"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/redact"
	"github.com/itda-go/itda/types/spec"
	"github.com/itda-go/itda/types/text"
)

// A change is the action that one form sends.
type change struct {
	*drafter
	form   *Form
	kind   *kind
	op     *spec.Operation
	values jsontree.Object // what the form gave to each input
}

// settleChanges finishes the action of each form, or leaves it out if it is not
// sure to change only what it is asked to.
func (d *drafter) settleChanges() {
	var kept []string
	for _, form := range d.evidence.Forms {
		call := form.request()
		if call == nil {
			continue
		}
		c := &change{drafter: d, form: form, op: d.actionOf(call.Request)}
		c.kind = d.kindWhere(func(k *kind) bool { return k.List.Key() == form.List.Key() })
		if c.op == nil || c.kind == nil || c.op.Effect == types.Read {
			continue
		}
		if slices.Contains(kept, c.op.Name) { // one address makes and edits records
			d.Spec.Operations = append(d.Spec.Operations, *c.op)
			c.op = &d.Spec.Operations[len(d.Spec.Operations)-1]
			c.op.Name += "-new"
		}
		if err := c.settle(call.Request); err != nil {
			d.LeaveOut(c.op.Method+" "+c.op.Path, err.Error())
		} else {
			kept = append(kept, c.op.Name)
		}
	}
	d.drop(func(op spec.Operation) bool { return op.Effect != types.Read && !slices.Contains(kept, op.Name) })
	for _, k := range d.kinds {
		lendFields(d.Spec.Operation(k.create), d.Spec.Operation(k.update), k.List)
	}
}

// fieldsOf returns the inputs of op's body.
func fieldsOf(op *spec.Operation) *[]spec.Input {
	switch {
	case op.Body.Multipart != nil:
		return &op.Body.Multipart.Fields
	case op.Body.Form != nil:
		return &op.Body.Form
	}
	return &op.Body.JSON
}

var isOwnIDName = text.Set(`id uid uuid guid`)

func isOwnID(in *spec.Input) bool { return isOwnIDName(draft.ID(in.WireName())) }

func (c *change) settle(req har.Request) error {
	op := c.op
	isByName := c.isCreateByName(req)
	if op.Body == nil || c.form.entryIn(jsontree.String(req.URL)) != nil && !isByName {
		return errors.New("its address depends on what is typed")
	}
	op.Current, op.Evidence = nil, "the application's own form asked for it; that request was held back"
	op.Params, op.Query, op.Body = slices.Clone(op.Params), slices.Clone(op.Query), cloneBody(op.Body)
	if err := c.openPath(); err != nil {
		return err
	}
	c.values = valuesOf(op, req)
	if op.Body.JSON != nil {
		if err := c.openBody(bodyOf(req)); err != nil {
			return err
		}
	}
	c.addUnsentControls()
	defer c.nameChoices()
	switch {
	case c.form.Record != nil:
		return c.settleUpdate()
	case isByName:
		if err := c.settleName(); err != nil {
			return err
		}
	case op.Method != http.MethodPost:
		return errors.New("it makes a record by replacing what is at its address")
	}
	return c.settleCreate()
}

// openPath makes an input of the name by which an Edit form's address knows its record.
// One request cannot show that a word is a name, and left as it is, that address
// would have every edit go to one record.
func (c *change) openPath() error {
	if c.form.Record == nil {
		return nil
	}
	ofList := c.form.List.segments()
	segments := strings.Split(c.op.Path, "/")
	for i, segment := range segments {
		name, _ := url.PathUnescape(segment)
		isID := slices.ContainsFunc(c.kind.ids, func(m jsontree.Member) bool { return spell(m.Value) == name })
		isOwn := isID || memberWith(c.form.Record.fields(), jsontree.String(name)) != ""
		if name == "" || slices.Contains(ofList, segment) || !isOwn {
			continue
		}
		if !isID {
			return errors.New("its address names the record in a way that no read does")
		}
		in := spec.Input{Name: namesOf(c.op).Input("id").Name, Required: true}
		segments[i], c.op.Params = "{"+in.Name+"}", append(c.op.Params, in)
	}
	c.op.Path = strings.Join(segments, "/")
	return nil
}

func cloneBody(b *spec.Body) *spec.Body {
	clone := *b
	clone.JSON, clone.Form = slices.Clone(b.JSON), slices.Clone(b.Form)
	if b.Multipart != nil {
		clone.Multipart = &spec.Multipart{Fields: slices.Clone(b.Multipart.Fields), File: b.Multipart.File}
	}
	return &clone
}

// openBody gives an input to each member of body, and of each object in it that holds what was typed.
func (c *change) openBody(body jsontree.Value) error {
	object, isObject := body.(jsontree.Object)
	if !isObject {
		return errors.New("it saves a whole list at once")
	}
	names := draft.InputNames{}
	for _, in := range slices.Concat(c.op.Params, c.op.Query) {
		names[in.Name] = true
	}
	recorded := c.op.Body.JSON
	isLifted := func(in spec.Input) bool { _, isSent := c.values.Get(in.Name); return in.Required && !isSent }
	if isGraphQL(c.op) && slices.ContainsFunc(recorded, isLifted) {
		return errors.New("its values are written into its GraphQL document")
	}
	c.op.Body.JSON = nil
	c.values = slices.DeleteFunc(c.values, func(m jsontree.Member) bool { _, in := c.op.Input(m.Key); return in == nil })
	if record := c.onlyRecordIn(object); record != nil {
		opened, err := c.openObject(record, nil, names)
		c.op.Body.JSONTemplate = jsontree.Object{{Key: object[0].Key, Value: jsontree.Array{opened}}}
		return err
	}
	template, err := c.openObject(object, recorded, names)
	if slices.ContainsFunc(template, func(m jsontree.Member) bool { return jsontree.Kind(m.Value) != "string" }) {
		c.op.Body.JSONTemplate = template
	} else {
		c.op.Body.JSONTemplate = nil
	}
	return err
}

// onlyRecordIn returns the record of a body such as {"members": [{…}]}, or nil. If the
// site has no other, that body may as well be its whole list.
func (c *change) onlyRecordIn(body jsontree.Object) jsontree.Object {
	if len(body) != 1 || len(c.form.List.Records) < 2 || "/"+body[0].Key != c.form.List.Pointer {
		return nil
	}
	return onlyObjectIn(body[0].Value)
}

// onlyObjectIn returns the object of a list of one, or nil.
func onlyObjectIn(list jsontree.Value) jsontree.Object {
	items, _ := list.(jsontree.Array)
	if len(items) != 1 {
		return nil
	}
	object, _ := items[0].(jsontree.Object)
	return object
}

func (c *change) openObject(object jsontree.Object, recorded []spec.Input, names draft.InputNames) (jsontree.Object, error) {
	var template jsontree.Object
	for _, m := range object {
		if pairs, _ := m.Value.(jsontree.Object); c.form.Record == nil && c.form.entryIn(jsontree.Strings(pairs.Keys())) != nil {
			m.Value = jsontree.Object{} // a person names its members too
		}
		isTyped := c.form.entryIn(m.Value) != nil
		if inner, _ := m.Value.(jsontree.Object); isTyped && inner != nil {
			opened, err := c.openObject(inner, nil, names)
			if err != nil {
				return nil, err
			}
			template = append(template, jsontree.Member{Key: m.Key, Value: opened})
			continue
		}
		if part := onlyObjectIn(m.Value); isTyped && part != nil && c.form.Record == nil { // a new record has no others to lose
			opened, err := c.openObject(part, nil, names)
			if err != nil {
				return nil, err
			}
			template = append(template, jsontree.Member{Key: m.Key, Value: jsontree.Array{opened}})
			continue
		}
		in := inputFor(m.Key, m.Value)
		if isTyped && in.Type == spec.JSON {
			if c.form.Record == nil {
				return nil, errors.New("it saves a whole list at once")
			}
			m.Value = c.form.untyped(m.Value) // the record's parts are one input, which its read must give
		}
		isPreset := func(r spec.Input) bool { return r.WireName() == m.Key && r.Preset() != nil }
		if i := slices.IndexFunc(recorded, isPreset); i >= 0 {
			in = recorded[i] // a token, or a word that chooses what is done
		} else if redact.IsSecretName(m.Key) {
			return nil, errors.New("it sends a secret")
		}
		named := names.Input(m.Key)
		in.Name, in.Wire = named.Name, named.Wire
		c.op.Body.JSON, c.values = append(c.op.Body.JSON, in), c.values.With(in.Name, m.Value)
		template = append(template, jsontree.Member{Key: m.Key, Value: placeholderOf(in)})
	}
	return template, nil
}

// inputFor returns a nameless input that takes v, the value of key. Of null and an empty list, the type is not known.
func inputFor(key string, v jsontree.Value) spec.Input {
	in := draft.InputLike(v)
	if items, isList := v.(jsontree.Array); v == nil || isList && len(items) == 0 {
		in.Type = spec.Any
	}
	if in.Type == spec.Int && !namesID(key) {
		in.Type = spec.Float // a price of 12 may next be 12.5
	}
	in.Schema, in.Nullable = nil, v == nil
	return in
}

// describe gives in what the form says of the field that filled it.
func describe(in *spec.Input, e *Entry) {
	if label := strings.Trim(e.Label, " *:"); draft.ID(label) != draft.ID(in.Name) {
		in.Desc = text.Line(label, 80)
	}
	in.Choices = choicesOf(e.Control)
}

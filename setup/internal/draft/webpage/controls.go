package webpage

import (
	"cmp"
	"slices"
	"strings"

	"github.com/itda-go/itda/setup/internal/htmlform"
	"github.com/itda-go/itda/setup/internal/route"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/page"
	"github.com/itda-go/itda/types/redact"
	"github.com/itda-go/itda/types/spec"
	"github.com/itda-go/itda/types/text"
)

const maxChoices = 50

// inputs returns an input for each of f's controls that needs one.
func (f *form) inputs() []spec.Input {
	var inputs []spec.Input
	for i, c := range f.Controls {
		var in spec.Input
		var ok bool
		switch {
		case c.Type == "file":
		case c.Type == "hidden" && c.Name == "_method":
			if method := strings.ToUpper(c.Value()); slices.Contains([]string{"PUT", "PATCH", "DELETE"}, method) {
				f.op.Method = method
			}
		case c.Type == "hidden":
			// Ahead of a checkbox of its name, it is what the unticked box sends.
			if i+1 == len(f.Controls) || f.Controls[i+1].Name != c.Name || f.Controls[i+1].Type == "hidden" {
				in, ok = f.hidden(c)
			}
		case c.Type == "submit":
			in, ok = spec.Input{Const: literal(c.Value())}, f.Method == "POST"
		case redact.IsCredentialName(c.Name):
			f.drafter.LeaveOut("the field "+c.Name+" of "+f.op.Path, "it is named like a credential")
		case !page.IsHidden(c.Node):
			in, ok = f.visible(c), true
		}
		if ok {
			named := f.taken.Field(c.Name)
			in.Name, in.Wire = named.Name, named.Wire
			inputs = append(inputs, in)
		}
	}
	return inputs
}

// isStateWord knows the names of what is no secret, but is new at each showing of a form.
var isStateWord = text.Set(`viewstate eventvalidation lockversion`)

func isTokenName(name string) bool {
	parts := append(text.Words(name), fold(name))
	return isStateWord(parts...) || redact.IsSecretName(name) || slices.ContainsFunc(parts, redact.IsCredentialName)
}

// hidden returns the input for a hidden control. What changes from one showing
// of the form to the next is read from the page again before each request.
func (f *form) hidden(c htmlform.Control) (spec.Input, bool) {
	value, key := c.Value(), fold(c.Name)
	isToken := isTokenName(c.Name) || redact.LooksSecret(value) || len(value) > 200
	record := slices.IndexFunc(f.source.route.Inputs(), func(p route.Part) bool { return p.Value == value })
	switch {
	case value == "" && (isToken || f.Method == "GET"), f.op.Effect == types.Read && route.IsPageKey(key):
		return spec.Input{}, false
	case isToken:
		return f.fromPage(c)
	case route.ChoosesPage(key) && isWord(value):
		return spec.Input{Const: literal(value)}, true
	case f.source.list != nil && f.source.list.holds(f.node):
		return spec.Input{Required: true}, true // each record has its own
	case record >= 0:
		return spec.Input{Const: jsontree.String("{{" + f.need(f.source.route.Inputs()[record]) + "}}")}, true
	case value != "" && (!f.drafter.keepValues || f.isOnRecord()):
		return f.fromPage(c)
	case f.op.Effect == types.Read && f.results() != nil: // a constant sets the search apart from the list
		return spec.Input{Const: literal(value)}, true
	}
	return spec.Input{Default: literal(value)}, true
}

// isOnRecord reports whether f is about the record that its page shows, so that
// the values in it are that record's and not defaults for any other.
func (f *form) isOnRecord() bool {
	return slices.ContainsFunc(f.source.route.Inputs(), func(own route.Part) bool {
		return slices.ContainsFunc(f.target.Inputs(), func(p route.Part) bool { return p.Value == own.Value }) ||
			slices.ContainsFunc(f.Controls, func(c htmlform.Control) bool { return c.Type == "hidden" && c.Value() == own.Value })
	})
}

// need makes sure that the action has an input for p, a part of the page's own
// address, and returns its name.
func (f *form) need(p route.Part) string {
	for _, known := range f.target.Inputs() {
		if known.Value == p.Value {
			return known.Input
		}
	}
	if f.needed[p.Input] == "" {
		name := f.taken.Input(p.Input).Name
		f.needed[p.Input] = name
		p.Key, p.Input = "", name
		f.op.Params = append(f.op.Params, inputFor(p, f.drafter.keepValues && !f.isOnRecord()))
		return name
	}
	return f.needed[p.Input]
}

// fromPage returns an input that a preflight step fills with c's current value.
func (f *form) fromPage(c htmlform.Control) (spec.Input, bool) {
	selector := "input[name=" + quoted(c.Name) + "]"
	if found := f.source.tree.root().find(selector); len(found) > 0 && found[0].Node != c.Node && found[0].attr("value") != c.Value() {
		selector = f.node.selector() + " " + selector
	}
	if found := f.source.tree.root().find(selector); len(found) == 0 || found[0].attr("value") != c.Value() {
		f.drafter.LeaveOut("the hidden field "+c.Name+" of "+f.op.Path, "it cannot be read from the page again")
		return spec.Input{}, false
	}
	return spec.Input{Default: jsontree.String(f.extract(c.Name, "css:"+selector+"@value"))}, true
}

// sendPageToken sends, as the page's scripts would, the token of a page whose form has none.
func (f *form) sendPageToken() {
	const meta = "meta[name=csrf-token]"
	hasOwn := slices.ContainsFunc(f.Controls, func(c htmlform.Control) bool { return isTokenName(c.Name) })
	if f.Method == "POST" && !hasOwn && len(f.source.tree.root().find(meta)) > 0 {
		f.op.Headers = append(f.op.Headers, spec.Pair{Name: "X-CSRF-Token", Value: f.extract("csrf", "css:"+meta+"@content")})
	}
}

// extract has a preflight step read source from f's page, and returns its placeholder.
func (f *form) extract(field, source string) string {
	if f.op.Preflight == nil {
		f.op.Preflight = []spec.Step{{Name: "form", Path: f.pagePath()}}
	}
	step := &f.op.Preflight[0]
	name := spec.InputName(cmp.Or(strings.Join(text.Words(field), "_"), "token"), func(name string) bool {
		return slices.ContainsFunc(step.Extract, func(e spec.Pair) bool { return e.Name == name })
	})
	step.Extract = append(step.Extract, spec.Pair{Name: name, Value: source})
	return "{{" + spec.StepPrefix + "form." + name + "}}"
}

// pagePath returns the address of f's page for a preflight step.
func (f *form) pagePath() string {
	r := f.source.route.Clone()
	r.Query = slices.DeleteFunc(r.Query, func(p route.Part) bool {
		return p.Input == "" && !f.drafter.keepValues && (!route.ChoosesPage(p.Key) || !isWord(p.Value))
	})
	for _, parts := range [][]route.Part{r.Segments, r.Query} {
		for i, p := range parts {
			if p.Input != "" {
				parts[i].Input = f.need(p)
			}
		}
	}
	return r.Without(isSecretConstant).String()
}

// visible returns the input for a control that a person fills in.
func (f *form) visible(c htmlform.Control) spec.Input {
	in := spec.Input{Required: c.Required && !c.Multiple, List: c.Multiple}
	if label := text.Line(strings.TrimRight(c.Label, ":* "), 60); f.drafter.keepValues && fold(label) != fold(c.Name) {
		in.Desc = text.Printable(label)
	}
	if c.Type == "number" || c.Type == "range" {
		in.Type = spec.Int
		if step := f.source.tree.byHTML[c.Node]; step != nil && strings.ContainsAny(step.attr("step"), ".a") { // 0.01 or any
			in.Type = spec.Float
		}
	}
	if f.drafter.keepValues {
		f.choices(&in, c)
	}
	switch {
	case c.Value() == "" || f.op.Method == "PATCH":
	case c.Options != nil && in.Enum != nil && !f.isOnRecord():
		if in.Default = literal(c.Value()); in.List {
			in.Default = jsontree.Strings(c.Values)
		}
	case f.op.Effect != types.Read && c.Type != "checkbox":
		in.Required = true // left out, it could blank what the form showed
	}
	return in
}

// choices gives in the values of c, and says what they stand for.
func (f *form) choices(in *spec.Input, c htmlform.Control) {
	if len(c.Options) > maxChoices {
		return
	}
	var meanings []string
	for _, option := range c.Options {
		if redact.LooksSecret(option.Value) || spec.Placeholders(option.Value) != nil {
			in.Enum = nil
			return
		}
		if value := jsontree.Value(jsontree.String(option.Value)); option.Value != "" && !slices.Contains(in.Enum, value) {
			if in.Enum = append(in.Enum, value); option.Label != "" && fold(option.Label) != fold(option.Value) && len(c.Options) > 1 {
				meanings = append(meanings, option.Value+" = "+text.Line(option.Label, 24))
			}
		}
	}
	if meanings != nil {
		in.Desc = text.Printable(text.Line(strings.TrimPrefix(in.Desc+": "+strings.Join(meanings, ", "), ": "), 120))
	}
}

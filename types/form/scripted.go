package form

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/itda-go/itda/types/page"
	"github.com/itda-go/itda/types/text"
	"github.com/itda-go/itda/types/words"
)

// isBinding knows the attributes by which frameworks give a control its value.
var isBinding = text.Set(`v-model x-model ng-model data-ng-model wire:model :value v-bind:value x-bind:value`)

// A Scripted field is empty as the page comes, and a browser may send it with a
// value that only the page's scripts know.
type Scripted struct {
	*Field
	IsSure bool // its markup leaves little doubt of that
	IsLate bool // it may be empty even once the page's scripts have run
}

// FilledByScripts returns the fields that may get their values from scripts.
func (f *Form) FilledByScripts() []Scripted {
	editorText := f.editorText()
	backing := f.editorField(editorText)
	var fields []Scripted
	for _, field := range f.Fields {
		isBound := field.isBound()
		awaitsChoices := field.AwaitsChoices() && !field.Multiple
		mayAwaitEditor := editorText != "" && field.mayBackEditor()
		if !field.IsEmpty() || !isBound && !awaitsChoices && !mayAwaitEditor {
			continue
		}
		isEvident := isBound || awaitsChoices && !field.Unseen && f.mayKnowChoice(field) || field == backing
		// An editor copies its text as the form is sent, and a choice may have failed to load.
		isLate := field == backing || awaitsChoices
		fields = append(fields, Scripted{Field: field, IsSure: field.holdsData() && isEvident, IsLate: isLate})
	}
	return append(fields, f.drawnByScripts()...)
}

var (
	// widgetCall matches a script that gives an element its settings, as $("#groups").picker({…}) does.
	widgetCall = text.Pattern(`["']#([\w-]+)["']\)\.\w+\((\{[^;]*)`)
	// drawnList matches the settings of a widget that sends a list, as in {"name": "groups[]"}.
	drawnList = text.Pattern(`^\{.*?"name":\s*"([\w\[\]]+\[\])"`)
)

// drawnByScripts returns the lists that f lacks until a script draws their controls.
func (f *Form) drawnByScripts() []Scripted {
	byID := map[string]string{}
	for _, script := range f.page.Scripts() {
		for _, call := range widgetCall().FindAllStringSubmatch(script, -1) {
			byID[call[1]] = call[2]
		}
	}
	var fields []Scripted
	for n := range f.Node.Descendants() {
		for _, a := range n.Attr {
			settings := a.Val
			if a.Key == "id" {
				settings = byID[a.Val]
			}
			if name := drawnList().FindStringSubmatch(settings); name != nil && f.Field(name[1]) == nil {
				hasItems := strings.Contains(settings, `[{"id"`)
				list := &Field{Node: n, Name: name[1], Hidden: true}
				fields = append(fields, Scripted{Field: list, IsSure: hasItems, IsLate: hasItems})
			}
		}
	}
	return fields
}

// AwaitsChoices reports whether field is a select that the page gives no options.
func (field *Field) AwaitsChoices() bool { return field.Type == "select" && len(field.Choices) == 0 }

// LooksUpChoices reports whether field is a select that comes with only what is
// chosen, and asks the site for other choices as a person types.
func (field *Field) LooksUpChoices() bool {
	return field.Type == "select" && slices.ContainsFunc(field.Node.Attr, func(a html.Attribute) bool {
		return strings.HasPrefix(a.Key, "data-") && strings.Contains(a.Val, "/") && words.Of(a.Key).Has(lookupWords)
	})
}

var lookupWords = words.NewList(`url ajax autocomplete source remote`)

// mayKnowChoice reports whether the page has a way to tell a script what is chosen
// in a select without options. Most such selects just have nothing to offer yet.
func (f *Form) mayKnowChoice(field *Field) bool {
	isForScripts := func(a html.Attribute) bool { return strings.HasPrefix(a.Key, "data-") }
	if slices.ContainsFunc(field.Node.Attr, isForScripts) {
		return true
	}
	name := cmp.Or(page.Attr(field.Node, "id"), field.Name)
	for _, script := range f.page.Scripts() {
		for _, quote := range []string{`'`, `"`} {
			onlyReads := strings.Count(script, name+quote+").val()")
			if strings.Count(script, name+quote) > onlyReads {
				return true
			}
		}
	}
	return false
}

func (field *Field) isBound() bool {
	return slices.ContainsFunc(field.Node.Attr, func(a html.Attribute) bool {
		name, _, _ := strings.Cut(a.Key, ".") // v-model.trim
		return isBinding(name)
	})
}

func (field *Field) mayBackEditor() bool {
	return (field.Hidden || field.Unseen) && !field.HasChoices()
}

// editorText returns the text in the first rich-text editor of f that has any.
func (f *Form) editorText() string {
	for n := range f.Node.Descendants() {
		isEditor := page.HasAttr(n, "contenteditable") && page.Attr(n, "contenteditable") != "false"
		if isEditor && page.Text(n) != "" {
			return page.Text(n)
		}
	}
	return ""
}

// editorField returns the empty field that an editor's text would be copied to,
// or nil if that is in doubt.
func (f *Form) editorField(editorText string) *Field {
	shown := strings.Fields(editorText)
	if len(shown) == 0 {
		return nil
	}
	var empty []*Field
	for _, field := range f.Fields {
		switch {
		case !field.mayBackEditor(), field.IsToken():
		case strings.Contains(field.Text(), shown[0]): // the site has put the text there itself
			return nil
		case field.IsEmpty():
			empty = append(empty, field)
		}
	}
	isTextArea := func(field *Field) bool { return field.Type == "textarea" }
	if i := slices.IndexFunc(empty, isTextArea); i >= 0 {
		return empty[i]
	}
	if len(empty) == 1 {
		return empty[0]
	}
	return nil
}

// actionByScript returns the address that a script gives f as b is pressed, which
// may be nil, or "".
func (f *Form) actionByScript(b *Button) string {
	handler := page.Attr(f.Node, "onsubmit")
	if b != nil {
		handler = cmp.Or(page.Attr(b.Node, "onclick"), handler)
	}
	if handler == "" {
		return ""
	}
	return f.page.FormAction(handler)
}

// htmxTarget returns the method and the address that an attribute such as hx-put
// gives to f, or to b, which may be nil. A form that a browser could post has none.
func (f *Form) htmxTarget(b *Button) (method, action string) {
	if page.HasAttr(f.Node, "method") {
		return "", ""
	}
	nodes := []*html.Node{f.Node}
	if b != nil {
		nodes = []*html.Node{b.Node, f.Node}
	}
	for _, n := range nodes {
		for _, a := range n.Attr {
			switch name := strings.TrimPrefix(a.Key, "data-"); name {
			case "hx-post", "hx-put", "hx-patch":
				return strings.ToUpper(strings.TrimPrefix(name, "hx-")), a.Val
			}
		}
	}
	return "", ""
}

// setsField matches a statement such as this.form.op.value = 'save'.
var setsField = text.Pattern(`\.(\w+)\.value\s*=\s*(?:'([^'\\]*)'|"([^"\\]*)")\s*(?:;|$)`)

// setByHandler gives empty hidden fields the values that the handler of b, which
// may be nil, writes out. That is how many buttons say what to do.
func (f *Form) setByHandler(b *Button, values map[*control][]string) {
	if b == nil {
		return
	}
	for _, set := range setsField().FindAllStringSubmatch(page.Attr(b.Node, "onclick"), -1) {
		if field := f.Field(set[1]); field != nil && field.Type == "hidden" && field.IsEmpty() {
			values[field.controls[0]] = []string{set[2] + set[3]}
		}
	}
}

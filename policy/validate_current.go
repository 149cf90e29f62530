package policy

import (
	"net/http"
	"strings"

	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/spec"
)

// form checks a change that fills in a page's form. Whether its page may be
// opened is judged at each call, when the whole address is known.
func (c checker) form(op *spec.Operation) {
	path, _, _ := strings.Cut(op.Form.Page, "?")
	if op.Form.Page != "" && c.path("page", path) {
		c.references("page", op, spec.PathPlaceholders(op.Form.Page), nil)
	}
	c.selector("selector", op.Form.Selector)
	c.references("selector", op, spec.PathPlaceholders(op.Form.Selector), nil)
	c.references("button", op, spec.PathPlaceholders(op.Form.Button), nil)
	c.require(op.Current == nil, "", "cannot go with current: the form shows the present values")
	c.require(op.Preflight == nil, "", "cannot go with preflight: the form brings its own tokens")
	if op.Form.Rehearsed {
		c.require(op.Form.Button != "", "button", "must be the label of what saves a rehearsed form")
		c.require(!op.Form.Preview && op.File() == nil && op.Method != http.MethodGet, "rehearsed", "cannot go with a preview, a file or a GET")
	}
	sendsJSON := op.Body != nil && (op.Body.JSON != nil || op.Body.JSONTemplate != nil)
	c.require(!sendsJSON, "", "takes its inputs from body.form or body.multipart, not from JSON")
}

func (c checker) current(op *spec.Operation) {
	current := op.Current
	c.readFor(op, current.Read, current.Args)
	c.pointer("title", current.Title)
	if current.Rest != "" {
		isFlatJSON := op.Body != nil && op.Body.JSON != nil && op.Body.JSONTemplate == nil
		c.pointer("rest", current.Rest)
		c.require(strings.HasSuffix(current.Rest, "/*"), "rest", "must end in /*")
		c.require(isFlatJSON, "rest", "needs body.json, with no json_template")
	}
	for _, value := range current.Values {
		field := "values." + value.Name
		place, in := op.Input(value.Name)
		isInput := in != nil && in.Name == value.Name && in.Const == nil && !in.FromStep()
		c.require(isInput && place != spec.InPath, field, "must name an input of this change that is not in its path")
		c.pointer(field, value.Value)
	}
	for _, name := range current.Notes {
		_, in := op.Input(name)
		c.require(in != nil && in.Name == name, "notes", "must name inputs of this change")
	}
	for _, name := range current.Carry {
		_, isMapped := current.Pointer(name)
		c.require(isMapped, "carry", "must name inputs under values")
	}
	c.require(current.Version == "" || current.NextVersion == "", "next_version", "cannot go with version")
	if _, ok := current.Pointer(current.Version); current.Version != "" && !ok {
		c.fail("version", "must be one of the inputs under values")
	}
	if _, ok := current.Pointer(current.NextVersion); current.NextVersion != "" && !ok {
		c.fail("next_version", "must be one of the inputs under values")
	}
}

func (c checker) names(op *spec.Operation, names *spec.Names) {
	c.readFor(op, names.Read, names.Args)
	for _, arg := range names.Args {
		if pointer, ok := strings.CutPrefix(arg.Value, spec.FromCurrent); ok {
			c.require(op.Current != nil, "args."+arg.Name, "needs the action to have current")
			c.pointer("args."+arg.Name, pointer)
		}
	}
	c.pointer("id", names.ID)
	c.pointer("name", names.Name)
}

// readFor checks a read that op runs with arguments made from its own inputs.
func (c checker) readFor(op *spec.Operation, read string, args []spec.Pair) {
	c.read("read", read, args)
	for _, arg := range args {
		c.references("args."+arg.Name, op, spec.Placeholders(arg.Value), nil)
	}
}

func (c checker) choices(in *spec.Input) {
	c.require(in.Choices == nil || in.Enum == nil, "choices", "cannot go with enum")
	for _, choice := range in.Choices {
		_, err := spec.ConvertTo(in.Type, jsontree.String(choice.Name))
		c.require(err == nil, "choices."+choice.Name, "the value %v; write each choice as value: label", err)
	}
}

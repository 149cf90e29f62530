package mcp

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/itda-go/itda/mcp/internal/schema"
	"github.com/itda-go/itda/runtime"
	"github.com/itda-go/itda/setup/health"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/spec"
	"github.com/itda-go/itda/types/text"
)

// explained holds the arguments of a call that some tool in a list has described.
// They mean the same everywhere, so the later tools only name them.
type explained map[string]bool

// describe returns op as a tool, less its name.
func describe(s *spec.Spec, op *spec.Operation, known explained) sdk.Tool {
	a := health.Describe(s, op)
	inputs := op.CallerInputs()
	for _, in := range callArguments(op, a) {
		if known[in.Name] {
			in.Desc = ""
		}
		known[in.Name] = true
		inputs = append(inputs, in)
	}
	return sdk.Tool{
		Title: a.Site + "." + a.Action, Description: description(s, op, a),
		InputSchema: schema.Of(inputs), Annotations: hints(op, a.Effect),
	}
}

// callArguments returns what op's tool takes besides op's own inputs.
func callArguments(op *spec.Operation, a health.Action) []spec.Input {
	inputs := runtime.Options(op)
	if a.Auth != "" {
		inputs = append(inputs, accountInput)
	}
	if a.Effect != types.Read || op.AnyPage == spec.OpenPage { // an address that no page showed needs one too
		inputs = append(inputs, approvalInput)
	}
	switch op.Format() {
	case spec.FormatEmpty:
		return inputs
	case spec.FormatText, spec.FormatFile:
		return append(inputs, nextInput)
	}
	return append(inputs, nextInput, fieldsInput) // any answer may be cut, a change's too
}

func hints(op *spec.Operation, effect types.Effect) *sdk.ToolAnnotations {
	if effect == types.Read {
		return readsSite
	}
	return &sdk.ToolAnnotations{
		DestructiveHint: new(!onlyAdds(op)),
		IdempotentHint:  op.Method == http.MethodDelete || op.Method == http.MethodPut,
		OpenWorldHint:   new(true),
	}
}

// Not "post", which a draft calls any POST that it knows nothing of.
var isAddingVerb = text.Set(`create add attach comment reply`)

// onlyAdds reports whether a change is known to overwrite nothing. A client may
// ask less about such a tool, so doubt counts as no.
func onlyAdds(op *spec.Operation) bool {
	name := text.Words(op.Name)
	saysAdd := len(name) > 0 && isAddingVerb(name[0]) && !slices.Contains(name, "or")
	return saysAdd && op.Method == http.MethodPost && op.Current == nil
}

func description(s *spec.Spec, op *spec.Operation, a health.Action) string {
	said := strings.TrimSuffix(summary(op), ".") + " (" + text.Printable(text.Line(cmp.Or(s.Site.Title, s.Site.Name), 80)) + ")."
	switch {
	case op.Format() == spec.FormatFile:
		said += " Saves a file and returns its path; add text to read it."
	case a.Returns != nil:
		said += " Returns " + listFields(a.Returns) + "."
	}
	if a.Effect != types.Read {
		said += " A change that the person must approve."
	}
	if a.Confirm != nil {
		_, input, _ := strings.Cut(a.Confirm.Match.From, ".")
		said += " After a lost answer, itda checks " + a.Confirm.Read + " for the new " + input + "."
	}
	return said
}

func listFields(names []string) string {
	return text.Printable(text.Line(strings.Join(names, ", "), 300))
}

func summary(op *spec.Operation) string {
	return text.Printable(text.Line(cmp.Or(op.Desc, op.Name), 300))
}

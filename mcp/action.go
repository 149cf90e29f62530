package mcp

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/itda-go/itda/mcp/internal/schema"
	"github.com/itda-go/itda/runtime"
	"github.com/itda-go/itda/setup/health"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/spec"
	"github.com/itda-go/itda/types/text"
)

// The arguments that belong to a call, whatever its action. No input has their names.
var (
	accountInput  = spec.Input{Name: "account", Desc: "The account to use, if not the default one"}
	approvalInput = spec.Input{Name: "approval", Desc: "The id from approval_required; give the same inputs, or none"}
	nextInput     = spec.Input{Name: "next", Desc: "meta.next of the result before, with the same inputs"}
	fieldsInput   = spec.Input{Name: "fields", List: true, Desc: "Keep only these dotted paths of each record"}

	callInputs = []spec.Input{accountInput, approvalInput, nextInput, fieldsInput}
)

// describe returns op as a tool, less its name.
func describe(s *spec.Spec, op *spec.Operation) sdk.Tool {
	a := health.Describe(s, op)
	inputs := append(op.CallerInputs(), runtime.Options(op)...)
	hints := &sdk.ToolAnnotations{ReadOnlyHint: a.Effect == types.Read, OpenWorldHint: new(true)}
	if a.Auth != "" {
		inputs = append(inputs, accountInput)
	}
	if op.AnyPage == spec.OpenPage { // an address that no page showed waits for one
		inputs = append(inputs, approvalInput)
	}
	if !hints.ReadOnlyHint {
		inputs = append(inputs, approvalInput)
		hints.DestructiveHint = new(op.Method == http.MethodDelete)
		hints.IdempotentHint = op.Method == http.MethodDelete || op.Method == http.MethodPut
	}
	switch op.Format() {
	case spec.FormatEmpty:
	case spec.FormatText, spec.FormatFile:
		inputs = append(inputs, nextInput)
	default:
		inputs = append(inputs, nextInput, fieldsInput) // any answer may be cut, a change's too
	}
	return sdk.Tool{Title: a.Site + "." + a.Action, Description: description(s, op, a), InputSchema: schema.Of(inputs), Annotations: hints}
}

func description(s *spec.Spec, op *spec.Operation, a health.Action) string {
	said := strings.TrimSuffix(summary(op), ".") + " (" + text.Printable(text.Line(cmp.Or(s.Site.Title, s.Site.Name), 80)) + ")."
	switch {
	case op.Format() == spec.FormatFile:
		said += " Saves a file on the person's computer and returns its path, which an upload takes; add text to read it."
	case a.Returns != nil:
		said += " Returns " + text.Printable(text.Line(strings.Join(a.Returns, ", "), 300)) + "."
	}
	if a.Paged {
		said += " The list goes on at meta.next."
	}
	if a.Effect != types.Read {
		said += " Changes the site, so the person must approve it first."
	}
	if a.Confirm != nil {
		_, input, _ := strings.Cut(a.Confirm.Match.From, ".")
		said += " After a lost answer, itda checks " + a.Confirm.Read + " for the new " + input + "."
	}
	return said
}

func summary(op *spec.Operation) string {
	return text.Printable(text.Line(cmp.Or(op.Desc, op.Name), 300))
}

// actionTool returns what calls the action with this full name.
func actionTool(fullName string) *tool {
	return &tool{Tool: sdk.Tool{Name: fullName}, do: func(ctx context.Context, c *call) (any, error) {
		return c.callAction(ctx, fullName, c.args)
	}}
}

// reach refuses an action of a site that this server does not serve.
func (s *server) reach(fullName string) error {
	site, _, isFull := strings.Cut(strings.TrimSpace(fullName), ".")
	if !isFull {
		return types.Errorf(types.BadRequest, "%q is not an action's full name", text.Line(fullName, 80)).
			Fix("write it as <site>.<action>, as itda_search gives it")
	}
	_, err := s.confine(cmp.Or(site, "."))
	return err
}

func (c *call) callAction(ctx context.Context, fullName string, args jsontree.Object) (any, error) {
	if err := c.reach(fullName); err != nil {
		return nil, err
	}
	req, err := requestFor(fullName, args)
	if err != nil {
		return nil, err
	}
	return c.sendOrAsk(ctx, req)
}

// requestFor parts an action's inputs from the arguments of the call itself.
func requestFor(fullName string, args jsontree.Object) (runtime.Request, error) {
	op := &spec.Operation{Name: fullName, Query: callInputs}
	inputs := map[string]any{}
	var own jsontree.Object
	for _, arg := range args {
		if _, in := op.Input(arg.Key); in != nil {
			own = append(own, arg)
		} else {
			inputs[arg.Key] = arg.Value
		}
	}
	req, err := decode[runtime.Request](op, own)
	req.Fields = strings.FieldsFunc(strings.Join(req.Fields, ","), func(r rune) bool { return r == ',' })
	if len(req.Fields) == 0 {
		req.Fields = nil
	}
	req.Action, req.Inputs, req.MaxBytes = fullName, inputs, maxData
	return req, err
}

// send calls an action. A change can be called off only until its approval is
// spent: after that, hanging up would lose how it ended.
func (c *call) send(ctx context.Context, req runtime.Request) (*runtime.Result, error) {
	req.Progress, req.AnswerBy, req.FinishOnceSent = c.downloaded, c.began.Add(answerWithin), true
	req.BeforeItem = func(number, total int) { c.Tell(fmt.Sprintf("Item %d of %d", number, total)) }
	return c.Runtime().Call(ctx, req)
}

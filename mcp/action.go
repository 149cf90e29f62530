package mcp

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/itda-go/itda/runtime"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/spec"
	"github.com/itda-go/itda/types/text"
)

// The arguments that belong to a call, whatever its action. No input has their names.
var (
	accountInput  = spec.Input{Name: "account", Desc: "If not the default one"}
	approvalInput = spec.Input{Name: "approval", Desc: "The id from approval_required; give the same inputs, or none"}
	nextInput     = spec.Input{Name: "next", Desc: "meta.next of the result before, with the same inputs"}
	fieldsInput   = spec.Input{Name: "fields", List: true, Desc: "Keep only these dotted paths of each record"}

	callInputs = []spec.Input{accountInput, approvalInput, nextInput, fieldsInput}
)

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

package mcp

import (
	"context"
	"crypto/rand"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/itda-go/itda/mcp/internal/schema"
	"github.com/itda-go/itda/policy/approval"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/spec"
	"github.com/itda-go/itda/types/text"
)

// A form is a question for the person, which the agent cannot answer.
type form struct {
	message string
	field   string // the one box to tick
	label   string
	then    func(ctx context.Context, c *call, a answer) (any, error)

	request string // the tool and arguments that it was asked for
	expires time.Time
}

type answer int

const (
	unanswered answer = iota
	no
	yes
)

func (c *call) showsForms() bool {
	client := c.req.ClientCapabilities()
	return client != nil && client.Elicitation != nil && (client.Elicitation.Form != nil || client.Elicitation.URL == nil)
}

func (c *call) request() string { return c.tool.Name + string(jsontree.Encode(c.args)) }

// ask has the client show f, and repeat the call with the answer and f's state.
func (c *call) ask(f *form) *sdk.CallToolResult {
	for state, open := range c.forms.Range {
		if c.Now().After(open.(*form).expires) {
			c.forms.Delete(state)
		}
	}
	f.request, f.expires, c.state = c.request(), c.Now().Add(approval.Lifetime), rand.Text()
	c.forms.Store(c.state, f)
	return &sdk.CallToolResult{RequestState: c.state, InputRequests: sdk.InputRequestMap{f.field: &sdk.ElicitParams{
		Mode:            "form",
		Message:         text.PrintableLines(f.message),
		RequestedSchema: schema.Of([]spec.Input{{Name: f.field, Type: spec.Bool, Required: true, Desc: f.label}}),
	}}}
}

// resume takes an answer, once, and only from the call that the form was asked for.
func (c *call) resume(ctx context.Context) (any, error) {
	open, _ := c.forms.LoadAndDelete(c.req.Params.RequestState)
	f, ok := open.(*form)
	if !ok || f.request != c.request() || c.Now().After(f.expires) {
		return nil, types.Errorf(types.Unanswered, "that answer belongs to no open form, so nothing was done").
			Fix("call the tool again, and the person will be asked afresh")
	}
	reply, _ := c.req.Params.InputResponses[f.field].(*sdk.ElicitResult)
	return f.then(ctx, c, f.answerIn(reply))
}

func (f *form) answerIn(reply *sdk.ElicitResult) answer {
	switch {
	case reply == nil:
	case reply.Action == "accept" && reply.Content[f.field] == true:
		return yes
	case reply.Action == "accept" && reply.Content[f.field] == false, reply.Action == "decline":
		return no
	}
	return unanswered
}

// confirm runs do once the person has said yes. command does the same in a terminal.
func (c *call) confirm(question, command string, do handler) (any, error) {
	if !c.showsForms() {
		return nil, needsConfirmation(command)
	}
	return &form{message: question, field: "confirm", label: "Yes, go ahead", then: func(ctx context.Context, c *call, a answer) (any, error) {
		switch a {
		case yes:
			return do(ctx, c)
		case no:
			return nil, types.Errorf(types.Declined, "the person said no, so nothing was changed").Fix("do not ask again unless they want it")
		default:
			return nil, types.Errorf(types.Unanswered, "the form was not answered, so nothing was changed").
				Fix("ask the person whether they want it; they can also run `%s` in a terminal", command)
		}
	}}, nil
}

func needsConfirmation(command string) error {
	return types.Errorf(types.NeedsConfirmation, "only the person can agree to this, and this client shows no forms").
		Fix("ask them to run `%s` in a terminal", command)
}

package mcp

import (
	"context"
	"crypto/rand"
	"strings"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/rivo/uniseg"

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
	extras  []spec.Input // texts that the person may add
	then    func(ctx context.Context, c *call, a answer) (any, error)

	request string // the tool and arguments that it was asked for
	expires time.Time
}

// An answer is a form as the person left it.
type answer struct {
	choice choice
	filled map[string]any
}

type choice int

const (
	unanswered choice = iota
	no
	yes
)

// text returns what the person wrote in one of the form's extras.
func (a answer) text(name string) string {
	value, _ := jsontree.From(a.filled[name]) // it came as JSON
	return jsontree.Text(value)
}

const (
	formColumns = 80
	formRows    = 400 // more than anyone reads in a dialog
)

// shortForms has the clients that cut a form's message, and how many rows they show.
var shortForms = map[string]int{"claude-code": 3}

// showsWhole reports whether the client would show all of a form's message.
func (c *call) showsWhole(message string) bool {
	rows := 0
	for line := range strings.Lines(message) {
		rows += 1 + (uniseg.StringWidth(line)-1)/formColumns
	}
	if client := c.req.ClientInfo(); client != nil && shortForms[client.Name] > 0 {
		return rows <= shortForms[client.Name]
	}
	return rows <= formRows
}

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
	box := spec.Input{Name: f.field, Type: spec.Bool, Required: true, Desc: f.label}
	return &sdk.CallToolResult{RequestState: c.state, InputRequests: sdk.InputRequestMap{f.field: &sdk.ElicitParams{
		Mode:            "form",
		Message:         text.PrintableLines(f.message),
		RequestedSchema: schema.Of(append([]spec.Input{box}, f.extras...)),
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
		return answer{yes, reply.Content}
	case reply.Action == "accept" && reply.Content[f.field] == false, reply.Action == "decline":
		return answer{no, reply.Content}
	}
	return answer{choice: unanswered}
}

package mcp

import (
	"context"
	"encoding/json"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/itda-go/itda/mcp/internal/schema"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/remedy"
	"github.com/itda-go/itda/types/spec"
)

// A tool is what the client sees of one, and what it does.
type tool struct {
	sdk.Tool
	do      handler
	catalog bool // it is listed in catalog mode only
}

// A handler returns what the result is made of, or a [*form] to ask first.
type handler func(ctx context.Context, c *call) (any, error)

// A call is one tools/call request.
type call struct {
	*server
	*progress
	tool  *tool
	req   *sdk.CallToolRequest
	args  jsontree.Object
	state string // of the form that it has asked, if any
	began time.Time
}

// answerWithin is how long a call may take: clients give up after about a minute.
const answerWithin = 45 * time.Second

func (c *call) run(ctx context.Context, req *sdk.CallToolRequest) (result *sdk.CallToolResult) {
	defer func() {
		if recover() != nil {
			result = failure(c.fault())
		}
	}()
	c.req = req
	outcome, err := c.handle(ctx)
	if err != nil {
		return failure(c.referToPage(err))
	}
	if f, ok := outcome.(*form); ok {
		return c.ask(f)
	}
	c.offerFile(outcome)
	return success(outcome, req.ProtocolVersion())
}

// fault is the error for a panic. What it panicked with is not redacted, so that is left out.
func (c *call) fault() error {
	return types.Errorf(types.Internal, "%s stopped on a fault in itda", c.tool.Name).
		Fix("before repeating a change, %s; please report this", remedy.Run("audit"))
}

func (c *call) handle(ctx context.Context) (outcome any, err error) {
	if c.args, err = arguments(jsontree.String(c.req.Params.Arguments)); err != nil {
		return nil, err
	}
	if c.req.Params.RequestState != "" || len(c.req.Params.InputResponses) > 0 {
		return c.resume(ctx)
	}
	return c.next()(ctx, c)
}

// arguments returns v, which may be absent or written as text, as an object.
func arguments(v jsontree.Value) (jsontree.Object, error) {
	if jsontree.Text(v) == "" {
		return nil, nil
	}
	v, err := spec.ConvertTo(spec.JSON, v)
	if err != nil {
		return nil, types.Errorf(types.BadRequest, "the arguments %w", err).Fix("send one JSON object")
	}
	args, ok := v.(jsontree.Object)
	if !ok && v != nil {
		return nil, types.Errorf(types.BadRequest, "the arguments are a JSON %s", jsontree.Kind(v)).
			Fix("send one JSON object")
	}
	return args, nil
}

// fixedTool declares one of itda's own tools. Its arguments are described and
// checked as an action's inputs are, and then decoded into an A.
func fixedTool[A any](
	name, description string, hints *sdk.ToolAnnotations, inputs []spec.Input, do func(*call, context.Context, A) (any, error),
) *tool {
	op := &spec.Operation{Name: name, Query: inputs}
	return &tool{
		Tool: sdk.Tool{
			Name:        name,
			Description: description,
			Annotations: hints,
			InputSchema: schema.Of(op.CallerInputs()),
		},
		do: func(ctx context.Context, c *call) (any, error) {
			args, err := decode[A](op, c.args)
			if err != nil {
				return nil, err
			}
			return do(c, ctx, args)
		},
	}
}

func decode[A any](op *spec.Operation, given jsontree.Object) (args A, err error) {
	bound, err := op.Bind(given)
	if err != nil {
		return args, err
	}
	if err := json.Unmarshal(jsontree.Encode(bound), &args); err != nil {
		return args, types.Errorf(types.BadRequest, "the arguments do not fit %s: %w", op.Name, err).
			Fix("follow the tool's input schema")
	}
	return args, nil
}

// The hints of the fixed tools.
var (
	looksUp    = &sdk.ToolAnnotations{ReadOnlyHint: true, OpenWorldHint: new(false)}
	readsSite  = &sdk.ToolAnnotations{ReadOnlyHint: true, OpenWorldHint: new(true)}
	mayReplace = &sdk.ToolAnnotations{DestructiveHint: new(true), OpenWorldHint: new(true)}
)

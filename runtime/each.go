package runtime

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/itda-go/itda/policy/approval"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/spec"
)

const maxItems = 100

func eachOption() option {
	return option{
		input: spec.Input{
			Name: "each", Type: spec.JSON, List: true,
			Schema: jsontree.Object{{Key: "type", Value: jsontree.String("object")}},
			Desc:   "Up to 100 sets of inputs, each laid over these; one approval covers all",
		},
		appliesTo: func(op *spec.Operation, _ bool) bool { return len(op.CallerInputs()) > 0 },
		isFor:     "an action with inputs",
		isSet:     func(r *Request) bool { return r.Each != nil },
		set:       setEach,
	}
}

const eachExample = `write each like [{"id": 1}, {"id": 2}]`

func setEach(r *Request, given jsontree.Value) error {
	list, _ := given.(jsontree.Array)
	r.Each = make([]map[string]any, len(list))
	for i, item := range list {
		inputs, isObject := item.(jsontree.Object)
		if !isObject {
			return types.Errorf(types.BadRequest, "item %d of each is a JSON %s, and must be an object of inputs",
				i+1, jsontree.Kind(item)).Fix(eachExample)
		}
		r.Each[i] = inputsOf(inputs)
	}
	return nil
}

// A batch is a call with each. Every item is an ordinary run of the action.
type batch struct {
	call    *call
	items   []Request
	digests []string // of each item's inputs
	effect  types.Effect
	steps   *steps
	report  report
}

func (c *call) runEach(ctx context.Context) (*Result, error) {
	b, err := c.newBatch()
	if err != nil {
		return nil, c.refuse(ctx, err)
	}
	if b.effect == types.Read {
		return b.read(ctx)
	}
	return b.change(ctx)
}

// newBatch checks every item before any is run, and sends nothing.
func (c *call) newBatch() (*batch, error) {
	switch n := len(c.req.Each); {
	case n == 0:
		return nil, types.Errorf(types.BadRequest, "each is an empty list, so there is nothing to do").Fix(eachExample)
	case n > maxItems:
		return nil, types.Errorf(types.BadRequest, "each takes at most %d items, and has %d", maxItems, n).
			Fix("make it in several calls")
	}
	c.nameReads = map[string]jsontree.Value{}
	b := &batch{call: c, steps: c.newSteps(), report: newReport(c.req.MaxBytes, len(c.req.Each))}
	for i, inputs := range c.req.Each {
		if err := b.add(inputs); err != nil {
			return nil, b.inItem(i+1, err)
		}
	}
	return b, nil
}

func (b *batch) add(inputs map[string]any) error {
	req, err := b.overlay(inputs)
	if err != nil {
		return err
	}
	b.items = append(b.items, req)
	c := b.newRun(len(b.items))
	if err := c.bindAsGiven(); err != nil {
		return err
	}
	digest := c.DB.Digest(c.spec.Site.Name, c.op.Name, jsontree.Text(c.withChangeOptions(c.values.Visible())))
	if twin := slices.Index(b.digests, digest); twin >= 0 {
		return approval.Duplicate(twin + 1)
	}
	b.digests = append(b.digests, digest)
	effect, err := c.effect()
	if err != nil {
		return err
	}
	if b.effect != "" && b.effect != effect {
		return types.Errorf(types.BadRequest, "its inputs make it a %s, and those before it are not", effect).
			Fix("make one call of the reads, and another of the changes")
	}
	b.effect = effect
	return nil
}

// bindAsGiven checks the call's inputs. A name stays in the place of its id, which
// would take a request to find.
func (c *call) bindAsGiven() error {
	args, err := c.req.args()
	if err != nil {
		return err
	}
	if args, err = c.req.takeOptions(c.op, args); err != nil {
		return err
	}
	given, err := c.op.Bind(args)
	c.values = spec.Values{Op: c.op, Given: given}
	return err
}

// effect returns what a call would do with the inputs that bindAsGiven has checked.
func (c *call) effect() (types.Effect, error) {
	if c.op.AnyPage != "" { // an opening that needs an approval asks for its own
		return c.op.Effect, nil
	}
	for _, given := range c.values.Given {
		if _, in := c.op.Input(given.Key); in != nil && in.TakesNames() { // a name is never sent, so it decides nothing
			c.values.Given = c.values.Given.With(given.Key, jsontree.Int(1))
		}
	}
	verdict, err := c.classify()
	return verdict.Effect, err
}

// overlay returns the request of the item with these inputs.
func (b *batch) overlay(inputs map[string]any) (Request, error) {
	own := Request{Inputs: inputs}
	args, err := own.args()
	if err != nil {
		return own, err
	}
	if _, err := own.takeOptions(b.call.op, args); err != nil {
		return own, err
	}
	if own.Each != nil || own.Wait > 0 {
		return own, types.Errorf(types.BadRequest, "each and wait are for the whole call").
			Fix("take them out of the item")
	}
	req := b.call.req
	req.Each, req.Next = nil, ""
	if own.Edits != nil {
		req.Edits = nil
	}
	if own.Confirm != "" {
		req.Confirm = ""
	}
	req.Inputs = maps.Clone(req.Inputs)
	maps.Copy(req.Inputs, inputs)
	return req, nil
}

// newRun returns the call of the item with this number.
func (b *batch) newRun(number int) *call {
	c := *b.call
	c.req = b.items[number-1]
	c.req.MaxBytes = b.report.room()
	return &c
}

// run runs c, which is the call of the item with this number.
func (b *batch) run(ctx context.Context, number int, c *call) (*Result, error) {
	if tell := c.req.BeforeItem; tell != nil {
		tell(number, len(b.items))
	}
	return c.run(ctx)
}

// hasRoom reports whether one more item fits in this call's time and in its answer.
func (b *batch) hasRoom() bool { return b.report.hasRoom() && b.steps.mayBegin() }

// digest stands for all the items, in their order.
func (b *batch) digest() string { return b.call.DB.Digest(append([]string{"each"}, b.digests...)...) }

// inItem returns err as the failure of one item.
func (b *batch) inItem(number int, err error) *types.Error {
	e := *types.AsError(err)
	e.Message = fmt.Sprintf("item %d of %d: %s", number, len(b.call.req.Each), e.Message)
	return &e
}

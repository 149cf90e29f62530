package runtime

import (
	"slices"

	"github.com/itda-go/itda/policy"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/spec"
	"github.com/itda-go/itda/types/text"
)

// An option is a field of [Request] that a caller can also give by name among
// the inputs, which is how it becomes a flag and an MCP argument.
type option struct {
	input     spec.Input
	appliesTo func(op *spec.Operation, isRead bool) bool
	isFor     string // what it applies to, in words
	isSet     func(*Request) bool
	set       func(*Request, jsontree.Value) error // given a value of input's type
}

func allOptions() []option {
	return []option{editsOption(), confirmOption(), eachOption(), waitOption(), pagesOption(), jqOption(), findOption(), textOption()}
}

// AllOptions describes every option, for an interface that learns the action later.
func AllOptions() []spec.Input {
	var all []spec.Input
	for _, o := range allOptions() {
		all = append(all, o.input)
	}
	return all
}

// Options returns the options that apply to op, described as inputs. Each has its
// plain name, or that name after [spec.OptionPrefix] if an input of op has taken it.
func Options(op *spec.Operation) []spec.Input {
	var offered []spec.Input
	own, isRead := op.CallerInputs(), policy.IsRead(op)
	for _, o := range allOptions() {
		if o.appliesTo(op, isRead) {
			o.input.Name = o.nameAmong(own)
			offered = append(offered, o.input)
		}
	}
	return offered
}

// nameAmong returns o's name for an action with these inputs.
func (o option) nameAmong(own []spec.Input) string {
	if slices.ContainsFunc(own, func(in spec.Input) bool { return in.Name == o.input.Name }) {
		return spec.OptionPrefix + o.input.Name
	}
	return o.input.Name
}

// withChangeOptions returns inputs and the options that say what the call changes,
// which an approval is bound to as well.
func (c *call) withChangeOptions(inputs jsontree.Object) jsontree.Object {
	if len(c.req.Edits) > 0 {
		edits, _ := jsontree.From(c.req.Edits) // strings always marshal
		inputs = inputs.With(editsOption().nameAmong(c.op.CallerInputs()), edits)
	}
	if c.req.Confirm != "" {
		inputs = inputs.With(confirmOption().nameAmong(c.op.CallerInputs()), jsontree.String(c.req.Confirm))
	}
	return inputs
}

// takeOptions moves the options among args into r, and returns op's own inputs.
func (r *Request) takeOptions(op *spec.Operation, args jsontree.Object) (jsontree.Object, error) {
	own := op.CallerInputs()
	for _, o := range allOptions() {
		names := []string{o.nameAmong(own), spec.OptionPrefix + o.input.Name}
		var others jsontree.Object
		for _, arg := range args {
			if !slices.Contains(names, arg.Key) {
				others = append(others, arg)
			} else if err := o.take(r, arg.Value); err != nil {
				return nil, err
			}
		}
		if o.isSet(r) && !o.appliesTo(op, policy.IsRead(op)) {
			return nil, types.Errorf(types.BadRequest, "%s is for %s, and %s is not one", o.input.Name, o.isFor, op.Name).
				Fix("call it without %s", o.input.Name)
		}
		args = others
	}
	return args, r.checkReading()
}

func (o option) take(r *Request, given jsontree.Value) error {
	name := o.input.Name
	if written, isText := given.(jsontree.String); isText { // it may be a file's contents
		given = jsontree.String(text.FromFile([]byte(written)))
	}
	if jsontree.Text(given) == "" { // some clients send null or "" for what they leave out
		return nil
	}
	if o.isSet(r) {
		return types.Errorf(types.BadRequest, "the option %s was given twice", name).Fix("give it once")
	}
	value, err := o.input.Convert(given)
	if err != nil {
		return types.Errorf(types.BadRequest, "the option %s %w", name, err).Fix("correct %s and call again", name)
	}
	return o.set(r, value)
}

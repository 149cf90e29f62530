package policy

import (
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/spec"
)

// filter checks the keys that keep a site from ignoring an input.
func (c checker) filter(op *spec.Operation, in *spec.Input) {
	c.pattern("pattern", in.Pattern)
	c.pointer("shows", in.Shows)
	c.require(in.Shows == "" || op.Effect == types.Read, "shows", "is for a read")
	c.require(!in.NeedsAuth || c.spec.AuthOf(op) != nil, "needs_auth", "needs the action to have auth")
}

func (c checker) pattern(field, expression string) {
	if expression == "" {
		return
	}
	_, err := spec.Pattern(expression)
	c.require(err == nil, field, "is not a regular expression: %v", err)
}

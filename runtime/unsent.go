package runtime

import "github.com/itda-go/itda/types"

// refuseUnsent fails a call that gives an input which would not reach the site.
func (c *call) refuseUnsent() error {
	if len(c.given) == 0 {
		return nil
	}
	for _, name := range c.spec.Unsent(c.op) {
		if _, given := c.given.Get(name); given {
			return types.Errorf(types.DataInvalid, "the definition of %s never sends the input %s", c.op.Name, name).
				Fix("call without it, or give it a placeholder in the definition's path or json_template")
		}
	}
	return nil
}

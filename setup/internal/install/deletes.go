package install

import (
	"context"
	"fmt"
	"strings"

	"github.com/itda-go/itda/setup/internal/splice"
	"github.com/itda-go/itda/setup/person"
	"github.com/itda-go/itda/types/remedy"
	"github.com/itda-go/itda/types/text"
)

// maxDeleteNames is how long the list of deletes in a question or a note may be.
const maxDeleteNames = 200

// AskAboutDeletes asks whether the person wants the deletes that itda found by
// itself. Only a yes at a terminal clears c.Deletes; -y does not.
func (c *Candidate) AskAboutDeletes(ctx context.Context, yes bool, p person.Person) error {
	if len(c.Deletes) == 0 {
		return nil
	}
	deletes := fmt.Sprintf("%s (%s)", text.Count(len(c.Deletes), "delete"), text.Line(strings.Join(c.Deletes, ", "), maxDeleteNames))
	if !yes {
		wanted, err := person.Agrees(ctx, p, "Also let an agent ask for "+deletes+"?", false)
		if wanted {
			c.Deletes = nil
		}
		if wanted || err != nil {
			return err
		}
	}
	note := "Left out " + deletes + "."
	if c.Sources.Description != "" {
		add := remedy.Extend(c.Spec.Site.Name, c.Sources.Description).With("--include").Blank("name")
		note += " To add one, " + add.String() + "."
	}
	c.Notes = append(c.Notes, note)
	return nil
}

// settleDeletes takes the deletes that the person does not ask for out of c.
func (c *Candidate) settleDeletes(ctx context.Context, yes bool, p person.Person) error {
	if err := c.AskAboutDeletes(ctx, yes, p); err != nil || len(c.Deletes) == 0 {
		return err
	}
	return c.drop(c.Deletes)
}

// drop takes actions out of c, with those that cannot do without them.
func (c *Candidate) drop(names []string) error {
	yaml, err := splice.Update(c.YAML, c.Spec.Without(names...))
	if err != nil {
		return err
	}
	return c.Rewrite(yaml)
}

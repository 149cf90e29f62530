package runtime

import (
	"context"
	"slices"

	"github.com/itda-go/itda/runtime/internal/paging"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/form"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/spec"
)

// Some sites keep a search by POST in the session, and then narrow the plain list by it.
// The list's page shows that: its search form is filled in.

// fetch is fetchOnce that first clears such a search, if the answer shows one.
func (c *call) fetch(ctx context.Context) (*paging.Page, error) {
	p, err := c.fetchOnce(ctx)
	if err == nil || types.CodeOf(err) == types.ResponseMismatch { // that search may have found nothing
		if search := c.rememberedSearch(p); search != nil {
			p, err = c.fetchCleared(ctx, search)
		}
	}
	if err != nil {
		return nil, err
	}
	return p, nil
}

func (c *call) fetchCleared(ctx context.Context, search *spec.Operation) (*paging.Page, error) {
	// The list itself shows whether this has worked, whatever it answers.
	_, _ = c.readFor(ctx, search.Name, c.argsShared(search))
	p, err := c.fetchOnce(ctx)
	if err == nil && c.rememberedSearch(p) != nil {
		p.Doubt = "the site narrows this list by an earlier search, and " + search.Name + " with no inputs did not clear it"
	}
	return p, err
}

// rememberedSearch returns the search of the call's list whose form is filled in on p,
// or nil. p may be nil.
func (c *call) rememberedSearch(p *paging.Page) *spec.Operation {
	for i := range c.spec.Operations {
		search := &c.spec.Operations[i]
		if p == nil || !search.Searches(c.op) || p.Answer.HTML() == nil {
			continue
		}
		if slices.ContainsFunc(form.All(p.Answer.HTML()), func(f *form.Form) bool { return isFilledIn(f, search, p) }) {
			return search
		}
	}
	return nil
}

// isFilledIn reports whether f is a search with a text or a choice that p was not asked
// for, and that search would clear.
func isFilledIn(f *form.Form, search *spec.Operation, p *paging.Page) bool {
	isSet := func(in spec.Input) bool {
		field := f.Field(in.WireName())
		if field == nil || field.Hidden || field.Multiple || field.IsToggle() || in.Default == nil || in.FromStep() {
			return false
		}
		cleared := jsontree.Text(in.Default)
		clears := cleared == "" || len(field.Choices) > 0 && cleared == field.Choices[0].Value // that is "any"
		return clears && field.Text() != cleared && p.Asked.Query().Get(in.WireName()) != field.Text()
	}
	return slices.ContainsFunc(search.Body.Form, isSet) && goesToList(f, p) && !f.Adds()
}

func goesToList(f *form.Form, p *paging.Page) bool {
	to := f.Target(f.MainButton()).URL
	return to != nil && to.Path == p.Asked.Path
}

// argsShared returns the call's values for the inputs that say where search is, such as a project.
func (c *call) argsShared(search *spec.Operation) jsontree.Object {
	var args jsontree.Object
	for _, name := range search.RequiredInputs() {
		if _, in := c.op.Input(name); in != nil {
			args = args.With(name, c.values.Of(in))
		}
	}
	for _, in := range search.Params {
		if given, isGiven := c.given.Get(in.Name); isGiven {
			args = args.With(in.Name, given)
		}
	}
	return args
}

package runtime

import (
	"context"
	"net/url"
	"strings"

	"github.com/itda-go/itda/net"
	"github.com/itda-go/itda/policy"
	"github.com/itda-go/itda/runtime/extract"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/address"
	"github.com/itda-go/itda/types/redact"
	"github.com/itda-go/itda/types/spec"
)

// preflight runs the action's steps in order. What they find fills its
// placeholders, and the cookies they get go with it.
func (c *call) preflight(ctx context.Context, forChange bool) error {
	found := map[string]string{}
	c.values.Step = func(name string) string { return found[name] }
	c.values.Secret = c.bodySecret
	for _, step := range c.op.Preflight {
		if err := c.runStep(ctx, step, forChange, found); err != nil {
			e := types.AsError(err)
			e.Preflight = step.Name
			return e
		}
	}
	return nil
}

// renderStep builds a step's request, and judges it.
func (c *call) renderStep(step spec.Step) (*spec.Request, policy.Verdict, error) {
	if op := c.spec.Operation(step.Op); op != nil {
		given, err := op.Bind(c.values.Args(step.Args))
		if err != nil {
			return nil, policy.Verdict{}, err
		}
		return c.render(spec.Values{Op: op, Given: given})
	}
	return c.renderPage(step.Path, policy.Request{Name: c.op.Name})
}

// renderPage builds the GET of a path that may have a query and placeholders, and
// judges it as a read of which as says more.
func (c *call) renderPage(path string, as policy.Request) (*spec.Request, policy.Verdict, error) {
	req, err := c.spec.RenderStep(c.values, spec.Step{Path: path})
	if err != nil {
		return nil, policy.Verdict{}, err
	}
	as.Declared, as.URL = types.Read, req.URL.String()
	as.Route, _, _ = strings.Cut(path, "?")
	return req, policy.Classify(as), nil
}

func (c *call) runStep(ctx context.Context, step spec.Step, forChange bool, found map[string]string) error {
	rendered, verdict, err := c.renderStep(step)
	if err != nil {
		return err
	}
	if verdict.Effect != types.Read && (!forChange || step.Op != "") { // a change's review showed its paths
		return effectChanged(verdict.Reason)
	}
	var declared *spec.Response
	if op := c.spec.Operation(step.Op); op != nil {
		declared = op.Response
	}
	req := c.outgoing(rendered)
	req.Direct = forChange
	resp, err := c.Net.Read(ctx, req, func(resp *net.Response) error {
		answer := answerOf(resp)
		if err := answer.Failure(declared); err != nil {
			return err
		}
		for _, e := range step.Extract {
			if found[step.Name+"."+e.Name] = c.stepValue(e, resp, answer, declared); found[step.Name+"."+e.Name] != "" {
				continue
			}
			if refusal := resp.RefusalInBody(); refusal != nil {
				return refusal
			}
			return types.Errorf(types.ResponseMismatch,
				"the preflight step %s found nothing for %s (%s)", step.Name, e.Name, e.Value)
		}
		return nil
	})
	if err = c.answered(resp, err); err != nil {
		return err
	}
	c.cookies, c.referer = resp.Cookies, address.Bare(resp.URL)
	return nil
}

func (c *call) stepValue(e spec.Pair, resp *net.Response, answer *extract.Answer, declared *spec.Response) string {
	value, _ := answer.Value(declared, e.Value)
	if name, ok := strings.CutPrefix(e.Value, "cookie:"); ok {
		value = resp.Cookies.Value(name)
		if plain, err := url.PathUnescape(value); err == nil { // as the site's own scripts do
			value = plain
		}
	}
	if redact.IsSecretName(e.Name) && len(value) >= 8 {
		c.redactor.Add(value)
	}
	return value
}

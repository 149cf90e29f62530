package runtime

import (
	"context"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/itda-go/itda/policy"
	"github.com/itda-go/itda/runtime/internal/shown"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/address"
	"github.com/itda-go/itda/types/form"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/spec"
	"github.com/itda-go/itda/types/text"
)

// useForm sends a form of the page asked for: a search for open-page, and any for
// send-form. The page is fetched before anyone is asked, so it must be one that may be.
func (c *call) useForm(ctx context.Context, asked *spec.Request, decision policy.Decision) (*Result, error) {
	if _, err := c.formValues(); err != nil {
		return nil, err
	}
	// An approval was asked for on a page that passed, and is bound to its address.
	isApprovedSend := c.op.AnyPage == spec.SendForm && c.req.Approval != ""
	if !decision.Allowed && !isApprovedSend {
		wasApproved, err := c.shown.Has(ctx, c.viewer(), shown.Approved, c.keyOf(asked.URL))
		if err != nil {
			return nil, err
		}
		if !wasApproved {
			return nil, types.Errorf(types.BadRequest, "itda does not look at that page by itself: %s", decision.Reason).
				Fix("open the page first, with no form, or one that links to it; nothing was sent")
		}
	}
	switch {
	case c.op.AnyPage == spec.OpenPage:
		return c.search(ctx, asked)
	case c.stage != types.StageCall:
		return nil, effectChanged("it sends a form")
	}
	return c.changeAndNote(ctx)
}

// formValues returns what the caller sets, by the site's names for the fields.
func (c *call) formValues() (jsontree.Object, error) {
	given := c.values.Named(spec.ValuesInput)
	values, isObject := given.(jsontree.Object)
	switch {
	case given != nil && !isObject:
		return nil, types.Errorf(types.BadRequest, "values must be a JSON object").Fix(`write it like {"q": "boats"}`)
	case jsontree.Text(c.values.Named(spec.FormInput)) == "":
		return nil, types.Errorf(types.BadRequest, "no form was named").
			Fix("give form as the id of one of the page's forms")
	}
	return values, nil
}

// lookAtNamedForm fetches the form that the call's own inputs name.
func (c *call) lookAtNamedForm(ctx context.Context) (*snapshot, error) {
	asked, err := c.spec.Render(c.values)
	if err != nil {
		return nil, err
	}
	values, _ := c.formValues() // useForm has checked them
	s, err := c.lookAtForm(ctx, formTask{
		page: asked, given: values, keys: []string{spec.AddressInput},
		form: jsontree.Text(c.values.Named(spec.FormInput)), button: jsontree.Text(c.values.Named(spec.ButtonInput)),
	})
	if err != nil {
		return nil, err
	}
	names := values.Keys()
	for _, edit := range c.req.Edits {
		names = append(names, edit.Input)
	}
	return s, refuseOtherFields(s.composer.(*formChange).found, names)
}

// refuseOtherFields fails unless a person could type or choose each named field of f.
// Secrets and files never pass through an agent's values.
func refuseOtherFields(f *form.Form, names []string) error {
	var offered []string
	for _, field := range f.Fields {
		if !field.Hidden && field.Type != "password" && field.Type != "file" {
			offered = append(offered, field.Name)
		}
	}
	for _, name := range names {
		field := f.Field(name)
		switch {
		case slices.Contains(offered, name):
		case field != nil && !field.Hidden:
			return types.Errorf(types.BadRequest, "%q takes a %s, which itda does not fill in here", text.Line(name, 80), field.Type).
				Fix("leave it out, or ask the person to use the site; nothing was sent")
		default:
			hint := text.DidYouMean(name, offered)
			return types.Errorf(types.BadRequest, "the form shows no field %q%s", text.Line(name, 80), hint).
				Fix("use the names that the page's reading gives under forms; nothing was sent")
		}
	}
	return nil
}

// search sends a search form of the page asked for, and returns the reading of its answer.
func (c *call) search(ctx context.Context, asked *spec.Request) (*Result, error) {
	sent, err := c.buildSearch(ctx, asked)
	if err != nil {
		return nil, err
	}
	if verdict := c.judgeSearch(sent); verdict.Effect != types.Read {
		asForm := *c.op
		asForm.AnyPage = spec.SendForm
		c.op = &asForm
		return c.openWithApproval(ctx, verdict.Reason)
	}
	resp, err := c.fetchPage(ctx, sent)
	if err != nil {
		return nil, err
	}
	return c.presentPage(ctx, resp.URL, resp)
}

// buildSearch returns what a browser would send for the search that the caller has filled in.
func (c *call) buildSearch(ctx context.Context, asked *spec.Request) (*spec.Request, error) {
	resp, err := c.fetchPage(ctx, asked)
	if err != nil {
		return nil, err
	}
	p, err := resp.Page()
	if err != nil {
		return nil, err
	}
	found, err := form.Find(p, jsontree.Text(c.values.Named(spec.FormInput)))
	if err != nil {
		return nil, err
	}
	button := found.MainButton()
	if found.Purpose() != form.Search {
		return nil, types.Errorf(types.BadRequest, "that form is not a search, so %s does not send it", c.op.Name).
			Fix("send a change with the site's send-form; nothing was sent")
	}
	values, _ := c.formValues() // useForm has checked them
	if err := refuseOtherFields(found, values.Keys()); err != nil {
		return nil, err
	}
	filled, err := found.Fill(values)
	if err != nil {
		return nil, err
	}
	if target := filled.Target(button).URL; target == nil || !address.SameOrigin(target, asked.URL) {
		return nil, types.Errorf(types.UnsafeTarget, "the form goes to a script or to another origin than its page's").
			Fix("use the site in a browser; nothing was sent")
	}
	submission, err := filled.Submit(button)
	if err != nil {
		return nil, err
	}
	sent := submission.Request()
	maps.Copy(sent.Header, asked.Header)
	sent.Header.Set("Referer", c.referer)
	return sent, nil
}

// judgeSearch judges a search as it was built. One by POST is a read only as the
// declared read that sends the same form.
func (c *call) judgeSearch(sent *spec.Request) policy.Verdict {
	judged := policy.Request{
		Declared: types.Read, Method: sent.Method, URL: sent.URL.String(), Header: sent.Header, Body: sent.Body,
	}
	if sent.Method == http.MethodGet {
		return policy.Classify(judged)
	}
	for i := range c.spec.Operations {
		op := &c.spec.Operations[i]
		if op.Method != sent.Method || !policy.IsRead(op) {
			continue
		}
		_, goesThere := c.spec.ArgsFor(op, sent.URL)
		if goesThere && sendsFields(op, sent) {
			judged.Name, judged.Route = op.Name, op.Path
			return policy.Classify(judged)
		}
	}
	return policy.Verdict{Effect: types.Write, Reason: "it searches by POST, and no read declares that form"}
}

// sendsFields reports whether op declares each field that sent gives a value, and
// its constants as they are there. Several forms may share one address.
func sendsFields(op *spec.Operation, sent *spec.Request) bool {
	fields, err := url.ParseQuery(string(sent.Body))
	if err != nil || op.Body == nil || strings.HasPrefix(sent.Header.Get("Content-Type"), "multipart/") {
		return false
	}
	for _, in := range op.Body.Form {
		if in.Const != nil && !in.FromStep() && fields.Get(in.WireName()) != jsontree.Text(in.Const) {
			return false
		}
		fields.Del(in.WireName())
	}
	for name := range fields {
		if fields.Get(name) != "" {
			return false
		}
	}
	return true
}

package runtime

import (
	"context"
	"net/http"
	"net/url"
	"slices"

	"github.com/itda-go/itda/net"
	"github.com/itda-go/itda/policy"
	"github.com/itda-go/itda/runtime/internal/paging"
	"github.com/itda-go/itda/runtime/internal/shown"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/address"
	"github.com/itda-go/itda/types/form"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/page"
	"github.com/itda-go/itda/types/page/reading"
	"github.com/itda-go/itda/types/spec"
)

// anyPage runs open-page or send-form.
func (c *call) anyPage(ctx context.Context) (*Result, error) {
	asked, err := c.spec.Render(c.values)
	if err != nil {
		return nil, err
	}
	c.record.Effect = c.op.Effect
	if err := c.signIn(ctx); err != nil {
		return nil, err
	}
	decision, err := c.mayOpen(ctx, asked.URL)
	if err != nil {
		return nil, err
	}
	usesForm := c.values.Named(spec.FormInput) != nil || c.values.Named(spec.ValuesInput) != nil
	switch {
	case usesForm || c.op.AnyPage == spec.SendForm:
		return c.useForm(ctx, asked, decision)
	case !decision.Allowed:
		return c.openWithApproval(ctx, decision.Reason)
	}
	resp, err := c.fetchPage(ctx, asked)
	if err != nil {
		return nil, err
	}
	return c.presentPage(ctx, asked.URL, resp)
}

// openWithApproval sends what open-page was asked for as a change: once, and
// after a person's yes.
func (c *call) openWithApproval(ctx context.Context, reason string) (*Result, error) {
	if c.stage != types.StageCall {
		return nil, effectChanged(reason)
	}
	c.record.Effect, c.record.Reclassified, c.wantsPage = types.Write, reason, true
	result, err := c.changeAndNote(ctx)
	if e := types.AsError(err); e != nil && e.Code == types.ApprovalRequired {
		e.Message = "opening that address might change the site, so it needs a person's approval: " + reason
	}
	return result, err
}

// changeAndNote runs the call as a change. Where the site then sends the person, the caller may go.
func (c *call) changeAndNote(ctx context.Context) (*Result, error) {
	result, err := c.change(ctx)
	if err != nil {
		return nil, err
	}
	location, _ := jsontree.Child(result.Data, "location")
	target, err := address.Parse(jsontree.Text(location))
	if err == nil && policy.MayOpen(policy.Target{Request: policy.Request{URL: target.String()}}).Allowed {
		_ = c.shown.Note(ctx, c.viewer(), shown.Link, c.keyOf(target)) // at worst, opening it needs an approval
	}
	return result, nil
}

// fetchPage sends a read for a page, and follows its <meta> refresh as it would a redirect.
func (c *call) fetchPage(ctx context.Context, asked *spec.Request) (*net.Response, error) {
	req := c.outgoing(asked)
	req.Action = c.op.Name
	for refreshes := 0; ; refreshes++ {
		resp, err := c.readInRoom(ctx, req, (*net.Response).RefusalInBody)
		if err = c.answered(resp, err); err != nil {
			return nil, err
		}
		c.cookies, c.referer = resp.Cookies, address.Bare(resp.URL)
		if refreshes == maxRefreshes || !followRefresh(req, resp) || !address.SameOrigin(req.URL, resp.URL) {
			return resp, nil
		}
		if !policy.MayOpen(policy.Target{Request: policy.Request{URL: req.URL.String()}, From: resp.URL}).Allowed {
			return resp, nil
		}
	}
}

// endsInPage reports whether the answer to an approved request is a page to go on
// from, and no outcome: open-page asked for it, or a form by GET led to another form.
func (c *call) endsInPage(sent *spec.Request, resp *net.Response) bool {
	if c.op.AnyPage == "" || resp.Location() != nil {
		return false
	}
	if c.wantsPage || sent.Method != http.MethodGet {
		return c.wantsPage
	}
	p, err := resp.Page()
	return err == nil && slices.ContainsFunc(form.All(p), func(f *form.Form) bool {
		return carriesOn(f, sent.URL.Query())
	})
}

// carriesOn reports whether f is a form by POST that a person is to finish, with a value already sent in it.
func carriesOn(f *form.Form, sent url.Values) bool {
	if f.Target(f.MainButton()).Method != http.MethodPost || f.Purpose() != form.Change {
		return false
	}
	for _, field := range f.Fields {
		for name := range sent {
			if !field.Hidden && !field.HasChoices() && field.Text() != "" && field.Text() == sent.Get(name) {
				return true
			}
		}
	}
	return false
}

// concludeOpening returns the page that an approved request was answered with. One
// that came by GET has an address, at which send-form may now look.
func (c *call) concludeOpening(ctx context.Context, sent *spec.Request, resp *net.Response) (*Result, error) {
	ctx = context.WithoutCancel(ctx)
	if err := c.answered(resp, resp.RefusalInBody()); err != nil {
		return nil, err
	}
	read, err := c.readPageAt(ctx, sent.URL, resp)
	if err != nil {
		return nil, err
	}
	if sent.Method != http.MethodGet || len(read.Forms) == 0 {
		return c.presentReading(ctx, read, nil)
	}
	_ = c.shown.Note(ctx, c.viewer(), shown.Approved, c.keyOf(sent.URL)) // at worst, it needs another approval
	return c.presentReading(ctx, read, sent.URL)
}

// presentPage returns the reading of what came for the address asked.
func (c *call) presentPage(ctx context.Context, asked *url.URL, resp *net.Response) (*Result, error) {
	read, err := c.readPageAt(ctx, asked, resp)
	if err != nil {
		return nil, err
	}
	return c.presentReading(ctx, read, nil)
}

// presentReading returns read as a result, with its address unless that is nil.
func (c *call) presentReading(ctx context.Context, read reading.Reading, at *url.URL) (*Result, error) {
	data, _ := jsontree.From(read) // it holds only texts and lists
	if at != nil {
		data = data.(jsontree.Object).With(spec.AddressInput, jsontree.String(at.String()))
	}
	var rest paging.Rest
	if read.NextPage != "" && c.req.filters() {
		rest.Incomplete = "the page has a next_page, which jq and find have not seen"
	}
	return c.present(ctx, data, "", rest)
}

// readPageAt reads an answer, and remembers what the caller may do from there.
func (c *call) readPageAt(ctx context.Context, asked *url.URL, resp *net.Response) (reading.Reading, error) {
	contentType := resp.Header.Get("Content-Type")
	if !page.IsHTML(contentType, resp.Body) {
		read, err := reading.ReadAnswer(resp.URL, contentType, resp.Body)
		if err != nil && c.hasSentChange() { // it has left, whatever came back
			return reading.Reading{Text: "The site answered with no page."}, nil
		} else if err != nil {
			return read, types.Errorf(types.BadRequest, "%w", err).
				Fix("open a page; files and data need an action of their own")
		}
		return read, nil
	}
	p, err := resp.Page()
	if err != nil {
		return reading.Reading{}, err
	}
	navigation := c.navigationOf(p)
	if err := c.notePage(ctx, asked, p, navigation); err != nil && !c.hasSentChange() {
		return reading.Reading{}, err
	}
	return withFormLinks(reading.Read(p), navigation), nil
}

// notePage remembers a page's navigation, and the texts in its forms.
func (c *call) notePage(ctx context.Context, asked *url.URL, p *page.Page, navigation []page.Evidence) error {
	var addresses []string
	for _, link := range navigation {
		addresses = append(addresses, c.keyOf(link.URL))
	}
	if err := c.shown.Note(ctx, c.viewer(), shown.Link, addresses...); err != nil {
		return err
	}
	texts := readTexts{}
	for _, f := range form.All(p) {
		c.addFormTexts(texts, asked, f)
	}
	if len(texts) == 0 {
		return nil
	}
	return c.lastRead.Note(ctx, texts)
}

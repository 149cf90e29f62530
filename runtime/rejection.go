package runtime

import (
	"cmp"
	"strings"

	"github.com/itda-go/itda/net"
	"github.com/itda-go/itda/runtime/extract"
	"github.com/itda-go/itda/runtime/internal/outcome"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/page"
	"github.com/itda-go/itda/types/spec"
	"github.com/itda-go/itda/types/text"
)

const (
	maxSiteMessage = 500 // characters
	// A longer complaint is cut before it is redacted, far beyond what is shown of it.
	maxComplaint = 64 << 10
)

// explain gives a rejection the site's reason, and the inputs which that names.
// Each guess without them would cost the person an approval.
func (c *call) explain(e *types.Error, resp *net.Response) {
	if resp.Status/100 == 3 || e.Reason == extract.ReasonDeclared {
		return
	}
	complaint := cmp.Or(e.SiteMessage, c.complaintIn(answerOf(resp)))
	e.SiteMessage = c.quote(complaint)
	if e.Reason == outcome.ReasonPreview || e.Reason == outcome.ReasonConfirmation {
		return
	}
	for _, in := range c.op.CallerInputs() {
		if outcome.Names(e.SiteMessage, in.Name, in.WireName()) {
			e.Inputs = append(e.Inputs, in.Name)
		}
	}
	switch {
	case c.hasSentChange() && outcome.IsConflict(resp.Status, e.SiteMessage):
		e.Reason = outcome.ReasonConflict
		e.Fix("someone else has changed the record: read it again, and ask for the change anew from what it has now")
	case e.SiteMessage != "":
		e.Fix("correct the inputs, going by what the site says")
	}
}

// quote makes a site's words fit to pass on.
func (c *call) quote(said string) string {
	said = strings.ToValidUTF8(said[:min(len(said), maxComplaint)], "")
	return text.Line(c.redactor.Text(text.Visible(said)), maxSiteMessage)
}

// complaintIn returns the part of an answer that says what is wrong.
func (c *call) complaintIn(answer *extract.Answer) string {
	if whole, ok := answer.JSON(nil); ok {
		return outcome.InJSON(c.redactor.JSON(whole))
	}
	if strings.HasSuffix(answer.MediaType(), "/xml") {
		return page.MarkupText(string(answer.Body()))
	}
	if answer.MediaType() == "text/plain" {
		said, _ := answer.Data(extract.Want{Response: &spec.Response{Format: spec.FormatText}})
		return jsontree.Text(said)
	}
	shown := answer.HTML()
	if shown == nil {
		return ""
	}
	said := outcome.InPage(shown)
	if c.op.Response != nil {
		for _, rule := range c.op.Response.FailsWhen {
			if said == "" && rule.Selector != "" {
				said, _ = answer.Value(nil, "css:"+rule.Selector)
			}
		}
	}
	return said
}

package net

import (
	"context"
	"io"
	"net/http"

	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/address"
)

// A Change is a request that must not be repeated.
type Change struct {
	Request
	// Stream, if set, is a body of Length bytes that is sent in place of Body.
	Stream io.Reader
	Length int64
	// NoOrigin leaves out Origin and Referer, which some token endpoints refuse.
	NoOrigin bool
	// Commit, if set, is called when the turn is held and the connection is up,
	// just before the first byte. If it fails, nothing is sent.
	Commit func() error
}

// SendOnce sends a change on a connection of its own, with no retry and no
// redirect, and returns a 2xx, 302 or 303 answer. What that says of the change,
// and where it leads, is for the caller to judge.
//
// If the change never left, the error has Sent set to false. If the site may
// have applied it, the code is action_outcome_unknown. Any other error is the
// site's refusal, and comes beside its answer.
func (c *Client) SendOnce(ctx context.Context, change *Change) (*Response, error) {
	resp, err := c.sendOnce(ctx, change)
	if resp == nil || resp.mendable {
		return resp, err
	}
	// The turn is free by now, which asking whether the credential works needs.
	return resp, c.PauseFor(context.WithoutCancel(ctx), &change.Request, err)
}

func (c *Client) sendOnce(ctx context.Context, change *Change) (*Response, error) {
	req := &change.Request
	x, err := c.begin(ctx, req, types.Write)
	if err != nil {
		return nil, NotSent(err)
	}
	defer x.end()
	if x.conn, err = c.connect(x.ctx, req); err != nil {
		return nil, NotSent(err)
	}
	out := x.prepare()
	// Many sites refuse a form that does not come from their own pages.
	for name, value := range map[string]string{"Origin": address.Origin(req.URL), "Referer": address.Origin(req.URL) + "/"} {
		if out.Header.Get(name) == "" && !change.NoOrigin {
			out.Header.Set(name, value)
		}
	}
	if change.Stream != nil {
		out.Body, out.ContentLength = io.NopCloser(x.streaming(change.Stream)), change.Length
	}
	if change.Commit != nil {
		if err := change.Commit(); err != nil {
			return nil, err
		}
	}
	resp, body, err := x.send(out)
	if err == nil {
		if err = x.readAll(resp, body); resp.Status/100 != 2 { // the status says enough
			err = nil
		}
	}
	if err != nil {
		return resp, OutcomeUnknown(err)
	}
	if resp.mendable { // so nothing is paused
		err := refused(resp, types.AuthRequired,
			"%s did not apply the change: its token had run out (HTTP 401)", req.URL.Host)
		err.Paused = new(false)
		return resp, err.Fix("ask for a new approval; itda renews the token before it sends again")
	}
	return resp, c.outcome(context.WithoutCancel(ctx), req, resp)
}

func (c *Client) outcome(ctx context.Context, req *Request, resp *Response) error {
	err := c.Refusal(ctx, req, resp)
	switch status := resp.Status; {
	case status >= http.StatusInternalServerError || status == http.StatusRequestTimeout:
		return OutcomeUnknown(refused(resp, types.RequestFailed, "%s answered HTTP %d", req.URL.Host, status))
	case status == http.StatusFound || status == http.StatusSeeOther:
		return nil
	case status/100 != 3 || types.CodeOf(err) == types.AuthRequired:
		return err
	}
	return moved(req, resp)
}

// moved explains a 301, 307 or 308, which a change is not sent after.
func moved(req *Request, resp *Response) error {
	const notApplied = "%s did not apply the change: "
	if target := resp.Location(); target != nil && !address.SameOrigin(target, req.URL) {
		const why = notApplied + "it has moved to %s (HTTP %d)"
		return refused(resp, types.SiteRejected, why, req.URL.Host, address.Origin(target), resp.Status).
			Fix("change base_url in the definition, then ask for a new approval")
	}
	const why = notApplied + "what it is for has been renamed or moved (HTTP %d)"
	return refused(resp, types.SiteRejected, why, req.URL.Host, resp.Status).
		Fix("read it to learn its new name, and ask for a new approval with that; if it has none, correct the action's path")
}

// NotSentSuffix ends the message of an error that [NotSent] has marked.
const NotSentSuffix = "; the change was not sent"

// NotSent marks err as having stopped a change before it left.
func NotSent(err error) error {
	e := *types.AsError(err)
	e.Message += NotSentSuffix
	e.Sent = new(false)
	return &e
}

var unknownReasons = map[types.Code]string{
	types.Timeout:          "timeout",
	types.TooLarge:         "too_large",
	types.QueryFailed:      "query_failed",
	types.ResponseMismatch: "response_mismatch",
	types.RequestLeaseLost: "request_lease_lost",
}

// OutcomeUnknown reports that a change was sent and cause then hid how it ended.
func OutcomeUnknown(cause error) error {
	e := types.AsError(cause)
	reason := unknownReasons[e.Code]
	switch {
	case e.Reason != "":
		reason = e.Reason
	case reason == "" && e.UpstreamStatus != 0:
		reason = "server_error"
	case reason == "":
		reason = "no_answer"
	}
	return types.Errorf(types.OutcomeUnknown, "the change was sent, and the site may or may not have applied it: %s", e.Message).
		Fix("do not send it again; look at the site first, and let the person decide").
		With(types.Details{Reason: reason, UpstreamStatus: e.UpstreamStatus})
}

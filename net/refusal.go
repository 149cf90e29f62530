package net

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/itda-go/itda/net/gate"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/address"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/remedy"
	"github.com/itda-go/itda/types/text"
)

// The only words of a refusal that are passed on.
var (
	sessionReasons = strings.Fields(`unauthenticated invalid_token token_expired session_expired login_required`)
	denialReasons  = strings.Fields(`access_denied permission_denied insufficient_scope insufficient_permissions
		service_disabled forbidden not_authorized`)
)

func refused(resp *Response, code types.Code, format string, args ...any) *types.Error {
	return types.Errorf(code, format, args...).With(types.Details{UpstreamStatus: resp.Status})
}

// Refusal returns the error that resp's status stands for, and starts the
// cooldown that it asks for. It returns nil for a 2xx, and for a redirect that
// does not lead to a sign-in.
func (c *Client) Refusal(ctx context.Context, req *Request, resp *Response) error {
	host, status := resp.URL.Host, resp.Status
	if target := resp.Location(); target != nil {
		if leadsToSignIn(*req.URL, *target) {
			return signInNeeded(resp, "sends itda to a sign-in page")
		}
		return nil
	}
	// A change that was taken with 2xx has been applied, if anonymously.
	isApplied := status/100 == 2 && cmp.Or(req.Method, http.MethodGet) != http.MethodGet
	if req.Credential != nil && resp.ignoresCredential() && !isApplied {
		return signInNeeded(resp, "does not accept the credential, and answered as it would to anyone")
	}
	if status/100 == 2 {
		return nil
	}
	asker := c.ticket(req)
	asker.URL = resp.URL
	if err := c.Gate.Observe(ctx, asker, gate.Answer{Status: status, Header: resp.Header, Body: resp.Body}); err != nil {
		return err
	}
	if by := resp.challenge(); by != "" && status != http.StatusUnauthorized {
		return blocked(resp, by)
	}
	switch {
	case resp.lacksCertificate():
		return req.certificateRefused(certificateLacking)
	case resp.UnsupportedScheme() != nil:
		return resp.UnsupportedScheme()
	case status == http.StatusUnauthorized, status == http.StatusForbidden && reasonIn(resp.json(maxRefusal), sessionReasons) != "":
		return signInNeeded(resp, "asks for a sign-in")
	case status == http.StatusForbidden && req.Credential == nil && resp.RefusalInBody() != nil:
		return signInNeeded(resp, "asks for a sign-in")
	case status == http.StatusForbidden:
		err := refused(resp, types.APIDenied, "%s does not allow this request (HTTP 403)", host).
			Fix("ask the site's owner for the permission, or use another account; signing in again will not help")
		err.ProviderReason = reasonIn(resp.json(maxRefusal), denialReasons)
		return err
	case resp.isRouteGone():
		return routeGone(req, resp)
	case status == http.StatusNotFound, status == http.StatusGone:
		return refused(resp, types.NotFound, "%s has nothing at that address (HTTP %d)", host, status).
			Fix("check the inputs; some sites answer so for a private item until you sign in")
	case status == http.StatusProxyAuthRequired:
		return refused(resp, types.RequestFailed, "the proxy asks for a password").Fix("put user:password@ in HTTP_PROXY")
	case status/100 == 4 && status != http.StatusRequestTimeout:
		return refused(resp, types.SiteRejected, "%s rejected the request (HTTP %d)", host, status).
			Fix("check the inputs")
	}
	return refused(resp, types.RequestFailed, "%s answered HTTP %d", host, status).Fix("try again later")
}

func leadsToSignIn(from, to url.URL) bool {
	if from.Host == to.Host { // on a host called sso, not every page is the sign-in
		from.Host, to.Host = "", ""
	}
	return (address.IsSignIn(&to) || address.IsSignInFor(&to, &from)) && !address.IsSignIn(&from)
}

func signInNeeded(resp *Response, how string) error {
	return refused(resp, types.AuthRequired, "%s %s (HTTP %d)", resp.URL.Host, how, resp.Status).
		Fix("to sign in, %s", remedy.Run("login").Blank("site"))
}

func blocked(resp *Response, by string) error {
	err := refused(resp, types.BlockedBySite, "%s answered with %s instead of the page", resp.URL.Host, by).
		Fix("tell the person: itda solves no captcha, so the way in is the site's official API or its owner")
	err.Paused = new(false)
	return err
}

// json returns r's body if that is JSON of at most limit bytes, or else nil.
func (r *Response) json(limit int) jsontree.Value {
	if len(r.Body) > limit {
		return nil
	}
	answer, _ := jsontree.Parse(r.Body)
	return answer
}

// reasonIn returns the first of known that answer names.
func reasonIn(answer jsontree.Value, known []string) (found string) {
	jsontree.Walk(answer, func(_ string, v jsontree.Value) {
		if s, ok := v.(jsontree.String); ok && len(s) < 40 {
			if word := strings.Join(text.Words(string(s)), "_"); slices.Contains(known, word) {
				found = cmp.Or(found, word)
			}
		}
	})
	return found
}

// PauseFor starts the pause that the refusal err calls for, and returns the
// error to report.
func (c *Client) PauseFor(ctx context.Context, req *Request, err error) error {
	e := types.AsError(err)
	if e == nil || req.Trial || e.Paused != nil && *e.Paused {
		return err
	}
	ticket := c.ticket(req)
	switch status := e.UpstreamStatus; {
	case e.Code == types.BlockedBySite && c.config.DirectOnly:
		ticket.Account, ticket.Revision = "", ""
	case e.Code != types.AuthRequired || req.Credential == nil || e.Paused != nil: // or not about the credential
		return err
	case status/100 < 3, status/100 == 3 && req.Credential.Header != "":
		// What a 2xx says may be about one item, and a page for people says nothing about a key.
		return err
	case req.Works != nil && req.Works(ctx):
		return types.Errorf(types.APIDenied, "%s, though the sign-in still works", e.Message).
			Fix("ask the site's owner for the permission, or use another account").
			With(types.Details{UpstreamStatus: status})
	}
	if err := c.Gate.Pause(ctx, ticket, e.UpstreamStatus); err != nil {
		return err
	}
	paused := gate.Pause{Site: address.Site(req.URL), Name: ticket.Name, Account: ticket.Account, Status: e.UpstreamStatus}.Err()
	paused.Message = e.Message + "; paused until you act"
	return paused
}

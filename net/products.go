package net

import (
	"net/http"
	"strings"

	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/remedy"
	"github.com/itda-go/itda/types/words"
)

// ReasonRouteGone is the reason of a not_found whose whole route the site has retired.
const ReasonRouteGone = "route_gone"

// ignoresCredential reports whether r is what anyone would get, because the
// credential was not accepted. Jira and Confluence say so only in a header, beside
// an empty list or a 404.
func (r *Response) ignoresCredential() bool {
	reason := strings.Join(r.Header.Values("X-Seraph-LoginReason"), ",")
	return strings.Contains(reason, "AUTHENTICATED_FAILED") || strings.Contains(reason, "AUTHENTICATION_DENIED")
}

var retirement = words.NewList(`deprecated endpoint migrate sunset api_has_been_removed`)

// isRouteGone tells a 410 for a retired part of an API from one for a deleted record.
func (r *Response) isRouteGone() bool {
	if r.Status != http.StatusGone {
		return false
	}
	isAnnounced := r.Header.Get("Deprecation") != "" || r.Header.Get("Sunset") != "" // RFC 9745 and RFC 8594
	said := string(r.Body[:min(len(r.Body), maxRefusal)])
	return isAnnounced || words.Of(said).Has(retirement)
}

func routeGone(req *Request, resp *Response) error {
	err := refused(resp, types.NotFound, "%s has retired this route: it is gone whatever the inputs (HTTP 410)", resp.URL.Host).
		Fix("to move the definition to the site's present routes, %s", remedy.Refresh(req.Name))
	err.Reason = ReasonRouteGone
	return err
}

package setup

import (
	"context"
	"net/http"
	"net/url"

	"github.com/itda-go/itda/net"
	"github.com/itda-go/itda/setup/internal/draft"
	"github.com/itda-go/itda/setup/internal/install"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/page/reading"
	"github.com/itda-go/itda/types/remedy"
)

// ReadPage reads the page at u, signed out and with no site installed. A private
// host must have been allowed under the name that [Manager.Setup] would give its site.
func (m *Manager) ReadPage(ctx context.Context, u *url.URL) (reading.Reading, error) {
	req := net.Request{URL: u, Name: draft.SiteName(u), Header: http.Header{"Accept": {reading.Accept}}}
	resp, err := m.home.Fetch(ctx, req)
	switch types.CodeOf(err) { // the usual remedies speak of a site and its inputs
	case types.AuthRequired:
		addSite := remedy.Setup(install.Shareable(u)).With("--user").Blank("name")
		types.AsError(err).Fix("%s, and then read the page with the site's open-page action", addSite)
	case types.NotFound:
		types.AsError(err).Fix("check the address")
	}
	if err != nil {
		return reading.Reading{}, err
	}
	return reading.ReadAnswer(resp.URL, resp.Header.Get("Content-Type"), resp.Body)
}

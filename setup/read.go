package setup

import (
	"context"
	"net/http"
	"net/url"

	"github.com/itda-go/itda/net"
	"github.com/itda-go/itda/setup/internal/draft"
	"github.com/itda-go/itda/types/page/reading"
)

// ReadPage reads the page at u, signed out and with no site installed. A private
// host must have been allowed under the name that [Manager.Setup] would give its site.
func (m *Manager) ReadPage(ctx context.Context, u *url.URL) (reading.Reading, error) {
	req := net.Request{URL: u, Name: draft.SiteName(u), Header: http.Header{"Accept": {reading.Accept}}}
	resp, err := m.home.Fetch(ctx, req)
	if err != nil {
		return reading.Reading{}, err
	}
	return reading.ReadAnswer(resp.URL, resp.Header.Get("Content-Type"), resp.Body)
}

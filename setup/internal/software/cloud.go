package software

import (
	"net/http"
	"net/url"
	"strings"

	"github.com/itda-go/itda/sites"
	"github.com/itda-go/itda/types/address"
	"github.com/itda-go/itda/types/text"
)

// Jira and Confluence have another API on Atlassian's Cloud, which a site may use
// under a domain of its own.

const (
	cloudDomain  = ".atlassian.net"
	cloudSignIn  = "id.atlassian.com"
	cloudGateway = "api.atlassian.com" // the only host that takes a token with scopes
	wikiRoot     = "/wiki"             // where Confluence is, beside Jira
)

var (
	gatewayPath = text.Pattern(`^/ex/(jira|confluence)/[\w-]+`)
	cloudID     = text.Pattern(`^[\w-]{1,64}$`)
)

// isCloud reports whether an answer shows that it is from Atlassian's Cloud.
func isCloud(a Answer) bool {
	host := strings.ToLower(a.URL.Hostname())
	byAddress := strings.HasSuffix(host, cloudDomain) || host == cloudGateway
	return byAddress || a.Header.Get("Server") == "AtlassianEdge" || a.Header.Get("Atl-Traceid") != ""
}

// RecogniseCloud guesses at a site on Atlassian's Cloud, whose pages say little
// before a sign-in, the likeliest first. shown is its own answer to typed, and ledTo
// is where that led, or nil. named is what the person takes it for, or "".
func RecogniseCloud(named string, typed *url.URL, shown Answer, ledTo *url.URL) (guesses []Match) {
	isSentToSignIn := ledTo != nil && ledTo.Hostname() == cloudSignIn
	if !isSentToSignIn && !isCloud(shown) {
		return nil
	}
	base, products := address.Origin(shown.URL), []string{"jira", "confluence"}
	switch found := gatewayPath().FindStringSubmatch(typed.Path); {
	case found != nil:
		base, products = base+found[0], found[1:]
	case named == "" && (isInWiki(typed) || isInWiki(shown.URL)):
		products = []string{"confluence"}
	}
	for _, product := range products {
		if named == "" || named == product {
			m := Match{Software: product, Cloud: true}
			m.Base = m.withCloudRoot(base)
			guesses = append(guesses, m)
		}
	}
	return guesses
}

func isInWiki(u *url.URL) bool { return strings.HasPrefix(u.Path+"/", wikiRoot+"/") }

// withCloudRoot returns the address of m's API on the Cloud site at base.
func (m *Match) withCloudRoot(base string) string {
	if m.Software == "confluence" {
		return strings.TrimSuffix(base, wikiRoot) + wikiRoot
	}
	return base
}

// MoveTo gives m the base that the person has named.
func (m *Match) MoveTo(base string) {
	m.Base = base
	if u, err := address.Parse(base); err == nil && gatewayPath().MatchString(u.Path) {
		m.Base, m.Cloud = m.withCloudRoot(base), true
	}
}

// Template returns the name of the template that fits m.
func (m *Match) Template() string { return sites.Edition(m.Software, m.Cloud) }

// noteHosting learns from the API's answer whether m is on Cloud.
func (m *Match) noteHosting(r reply) {
	if !sites.HasCloud(m.Software) {
		return
	}
	hosting := r.text("/deploymentType") // Jira's own word
	lacksVersion1 := m.Software == "confluence" && r.Status == http.StatusGone && r.is("/statusCode", "number")
	m.Cloud = m.Cloud || hosting == "Cloud" || lacksVersion1 || isCloud(r.Answer)
	m.isHostingKnown = hosting != ""
}

// MayBeCloud reports whether only [Match.TenantURL] can tell if m is on Cloud.
func (m *Match) MayBeCloud() bool { return sites.HasCloud(m.Software) && !m.Cloud && !m.isHostingKnown }

// TenantURL returns the address at which a site on Cloud gives anyone its id.
func (m *Match) TenantURL() string {
	base, err := address.Parse(m.Base)
	if err != nil {
		return ""
	}
	return address.Origin(base) + "/_edge/tenant_info"
}

// Gateway reads the answer to [Match.TenantURL]. It returns the address at which
// m's API takes a token with scopes, or "" if m is not on Cloud.
func (m *Match) Gateway(a Answer) string {
	id := replyTo(a).text("/cloudId")
	if a.Status != http.StatusOK || !cloudID().MatchString(id) {
		return ""
	}
	return m.withCloudRoot("https://" + cloudGateway + "/ex/" + m.Software + "/" + id)
}

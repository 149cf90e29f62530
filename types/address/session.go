package address

import (
	"net/url"
	"strings"

	"github.com/itda-go/itda/types/text"
)

var pathSession = text.Pattern(`(?i);\w*(?:sessionid|sessid)\w*=[^/;]*`)

var querySession = text.Pattern(`(?i)(^|&)(cfid|cftoken|jsessionid)=[^&]*`)

// WithoutSession returns u less a session that its server also keeps in a cookie. Java
// writes it into each link as in view.do;jsessionid=5F3A, and ColdFusion as CFID and CFTOKEN.
func WithoutSession(u *url.URL) *url.URL {
	mayBeInQuery := strings.Contains(u.RawQuery, "CFTOKEN=") || strings.Contains(u.RawQuery, "cftoken=")
	if !strings.Contains(u.Path, ";") && !mayBeInQuery {
		return u
	}
	clean := *u
	if mayBeInQuery {
		clean.RawQuery = strings.TrimPrefix(querySession().ReplaceAllString(u.RawQuery, ""), "&")
	}
	clean.Path = pathSession().ReplaceAllString(u.Path, "")
	clean.RawPath = pathSession().ReplaceAllString(u.RawPath, "")
	return &clean
}

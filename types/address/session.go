package address

import (
	"net/url"
	"strings"

	"github.com/itda-go/itda/types/text"
)

var pathSession = text.Pattern(`(?i);\w*(?:sessionid|sessid)\w*=[^/;]*`)

// WithoutSession returns u less any session in its path. Java servers write
// theirs into each link, as in view.do;jsessionid=5F3A, until they see their cookie.
func WithoutSession(u *url.URL) *url.URL {
	if !strings.Contains(u.Path, ";") {
		return u
	}
	clean := *u
	clean.Path = pathSession().ReplaceAllString(u.Path, "")
	clean.RawPath = pathSession().ReplaceAllString(u.RawPath, "")
	return &clean
}

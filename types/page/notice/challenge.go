package notice

import (
	"net/http"
	"slices"
	"strings"
	"unicode"

	"github.com/itda-go/itda/types/page"
)

// botManagers holds the marks that each product leaves in the pages it answers with.
var botManagers = []struct{ product, mark, answer string }{
	{"Cloudflare", "_cf_chl_opt", "challenge"},
	{"Cloudflare", "cf-browser-verification", "challenge"},
	{"Cloudflare", "cf-error-details", "block"},
	{"DataDome", "captcha-delivery.com", "challenge"},
	{"HUMAN", "px-captcha", "challenge"},
	{"Imperva", "incapsula incident", "challenge"},
	{"AWS WAF", "awswafintegration", "challenge"},
	{"Akamai", "errors.edgesuite.net", "block"},
	{"Sucuri", "sucuri_cloudproxy_js", "challenge"},
}

var challengeTitles = []string{
	"just a moment", "attention required", "checking your browser", "verify you are human", "are you a robot",
	"are you a human", "human verification", "bot verification", "pardon our interruption", "ddos-guard",
	"security check", "one more step", "captcha", "access to this page has been denied",
	"making sure you're not a bot",
}

// ChallengeInHeader names the challenge that an answer's header declares, or returns "".
func ChallengeInHeader(header http.Header) string {
	switch {
	case header.Get("Cf-Mitigated") == "challenge":
		return "a challenge by Cloudflare"
	case header.Get("X-Amzn-Waf-Action") != "":
		return "a challenge by AWS WAF"
	}
	return ""
}

// Challenge names the kind of challenge or block that p is, such as "a captcha",
// or returns "". source is the page as it came, with this HTTP status.
func Challenge(p *page.Page, source []byte, status int) string {
	shown := measure(p.Root, nothing)
	if shown.text > littleText && status/100 == 2 {
		return ""
	}
	refusing := status == http.StatusForbidden || status == http.StatusServiceUnavailable
	suspect := refusing || shown.text < noText
	markup := strings.ToLower(string(source))
	for _, m := range botManagers {
		if suspect && strings.Contains(markup, m.mark) {
			return "a " + m.answer + " by " + m.product
		}
	}
	titled := hasChallengeTitle(p, suspect)
	switch {
	case signInBox(p) != nil: // its captcha guards the sign-in
		return ""
	case strings.Contains(markup, "captcha") && (titled || refusing && shown.text < littleText):
		return "a captcha"
	case titled, shown.text < noText && shown.links <= 2 && setsCookieAndReloads(p):
		return "a challenge page"
	}
	return ""
}

// hasChallengeTitle takes a title that only starts like a challenge's if the page is suspect anyway.
func hasChallengeTitle(p *page.Page, suspect bool) bool {
	title := strings.ToLower(p.Title())
	return slices.ContainsFunc(challengeTitles, func(known string) bool {
		rest, found := strings.CutPrefix(title, known)
		return found && (suspect || !strings.ContainsFunc(rest, unicode.IsLetter))
	})
}

func setsCookieAndReloads(p *page.Page) bool {
	script := strings.Join(p.Scripts(), " ")
	return strings.Contains(script, "document.cookie") && strings.Contains(script, "location") && !isApplication(p)
}

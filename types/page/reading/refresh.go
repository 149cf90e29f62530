package reading

import (
	"net/url"
	"strconv"
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/itda-go/itda/types/page"
	"github.com/itda-go/itda/types/text"
)

// maxRefreshDelay is in seconds. A page that waits longer is meant to be read,
// and moves on only when its session ends.
const maxRefreshDelay = 5

// Refresh returns the other page that p's <meta http-equiv="refresh"> sends a
// browser on to, or nil.
func Refresh(p *page.Page) *url.URL {
	for _, meta := range p.Elements(atom.Meta) {
		if !strings.EqualFold(strings.TrimSpace(page.Attr(meta, "http-equiv")), "refresh") {
			continue
		}
		match := refreshContent().FindStringSubmatch(page.Attr(meta, "content"))
		if match == nil {
			continue
		}
		delay, err := strconv.Atoi(match[1])
		target := p.Resolve(strings.Trim(match[2], `'" `))
		if err == nil && delay <= maxRefreshDelay && target != nil && withoutFragment(target) != withoutFragment(p.URL) {
			return target
		}
	}
	return nil
}

var refreshContent = text.Pattern(`(?is)^\s*(\d+)[\d.]*\s*[;,\s]\s*(?:url\s*=)?(.+)$`)

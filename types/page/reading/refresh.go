package reading

import (
	"net/url"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/itda-go/itda/types/page"
	"github.com/itda-go/itda/types/text"
)

// maxRefreshDelay is in seconds. A page that waits longer is meant to be read,
// and moves on only when its session ends.
const maxRefreshDelay = 5

// Refresh returns the other page that p sends a browser on to, or nil. It does so
// by <meta http-equiv="refresh">, or by a short script that is all it has.
func Refresh(p *page.Page) *url.URL {
	target := metaRefresh(p)
	loadsMore := slices.ContainsFunc(p.Elements(atom.Script), func(n *html.Node) bool { return page.HasAttr(n, "src") })
	if target == nil && !loadsMore { // an application's shell leaves for its sign-in only at times
		target = ScriptedMove(p)
	}
	if target == nil || withoutFragment(target) == withoutFragment(p.URL) {
		return nil
	}
	return target
}

// maxMovingScript is the length of the longest script that only moves on.
const maxMovingScript = 600

var scriptMove = text.Pattern(`location(?:\.href\s*=|\s*=|\.replace\s*\(|\.assign\s*\()\s*["']([^"']+)["']`)

// ScriptedMove returns where the short script of a page without text sends a browser, or nil.
func ScriptedMove(p *page.Page) *url.URL {
	script := strings.Join(p.Scripts(), "\n")
	if len(script) > maxMovingScript {
		return nil
	}
	match := scriptMove().FindStringSubmatch(script)
	if match == nil || page.Text(p.Root) != "" {
		return nil
	}
	return p.Resolve(match[1])
}

func metaRefresh(p *page.Page) *url.URL {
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
		if err == nil && delay <= maxRefreshDelay && target != nil {
			return target
		}
	}
	return nil
}

var refreshContent = text.Pattern(`(?is)^\s*(\d+)[\d.]*\s*[;,\s]\s*(?:url\s*=)?(.+)$`)

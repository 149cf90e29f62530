package recording

import (
	"bytes"
	"cmp"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"

	"github.com/itda-go/itda/types/har"
	"github.com/itda-go/itda/types/redact"
	"github.com/itda-go/itda/types/text"
)

var (
	queryPair    = text.Pattern(`([?&;])([\w.%\[\]-]+)=([^&;#\s"'<>\\]+)`)
	scriptString = text.Pattern(`(?:([\w-]+)["']?\s*[:=]\s*)?("(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*')`)
)

// path replaces each whole segment that is private. A plain word there is the
// site's, even if someone also searched for it.
func (s *scrubber) path(path string) string {
	segments := strings.Split(path, "/")
	for i, segment := range segments {
		if plain := unescape(segment); s.private[plain] && !isPlainWord(plain) {
			segments[i] = textID
		}
	}
	return strings.Join(segments, "/")
}

// address scrubs the secrets in a text, and what was typed in the queries of its links.
func (s *scrubber) address(link string) string {
	link = s.withoutSecrets(link)
	if !strings.Contains(link, "=") {
		return link
	}
	return queryPair().ReplaceAllStringFunc(link, func(pair string) string {
		key, value, _ := strings.Cut(pair, "=")
		name, plain := unescape(key[1:]), unescape(value)
		switch {
		case name == s.queryKey || s.isSecret(name, plain) && isOpaque(plain) || plain == pageToken:
			return key + "=" + url.QueryEscape(hidden)
		case s.private[plain] && s.wasTyped(name, plain):
			return key + "="
		case s.withoutTyped(plain) != plain:
			return key + "=" + url.QueryEscape(s.withoutTyped(plain))
		}
		return pair
	})
}

func (s *scrubber) text(t string) string { return s.withoutTyped(s.address(t)) }

// script scrubs the strings in a script or in embedded JSON, and leaves its keys.
func (s *scrubber) script(code string) string {
	var b strings.Builder
	kept := 0
	for _, m := range scriptString().FindAllStringSubmatchIndex(code, -1) {
		key, start, end := code[max(m[2], 0):max(m[3], 0)], m[4]+1, m[5]-1
		value := code[start:end]
		if key == "" { // in JSON, the key was the string before
			key = keyBefore(code[:m[4]])
		}
		switch {
		case strings.HasPrefix(strings.TrimLeft(code[m[5]:], " "), ":") && !s.private[value]:
			continue
		case redact.IsSecretName(key) && redact.Opaque(value) || redact.LooksSecret(value) && !strings.Contains(value, "/") && !isIDKey(key):
			value = pageToken
		default:
			value = s.text(value)
		}
		b.WriteString(code[kept:start] + value)
		kept = end
	}
	return s.withoutSecrets(b.String() + code[kept:])
}

func isIDKey(key string) bool { return key == "id" || key == "_id" || key == "buildId" }

// keyBefore returns the quoted key that code ends with, as in `"token": `, or "".
func keyBefore(code string) string {
	code, ok := strings.CutSuffix(strings.TrimRight(code, " "), ":")
	if code = strings.TrimRight(code[max(len(code)-100, 0):], ` "'`); !ok {
		return ""
	}
	return code[strings.LastIndexAny(code, `"'`)+1:]
}

// page returns c's page scrubbed, in the encoding that the site uses. It modifies the parsed page.
func (s *scrubber) page(c *call) har.Body {
	for n := range c.page.root.Descendants() {
		switch {
		case n.Type == html.ElementNode:
			s.element(n)
		case n.Type == html.CommentNode || n.Parent.Data == "textarea" || n.Parent.Data == "style":
			n.Data = ""
		case n.Type == html.TextNode && n.Parent.Data == "script":
			n.Data = s.script(n.Data)
		case n.Type == html.TextNode:
			n.Data = s.text(n.Data)
		}
	}
	var page bytes.Buffer
	_ = html.Render(&page, c.page.root) // what was parsed can be written to memory
	charset := c.charset()
	enc, _ := htmlindex.Get(charset)
	if enc == nil || strings.HasPrefix(charset, "utf-") {
		return har.Body{Type: "text/html; charset=utf-8", Data: page.Bytes()}
	}
	data, _ := encoding.HTMLEscapeUnsupported(enc.NewEncoder()).Bytes(page.Bytes()) // it escapes what it cannot encode
	return har.Body{Type: "text/html; charset=" + charset, Data: data}
}

func (s *scrubber) element(n *html.Node) {
	name := cmp.Or(attr(n, "name"), attr(n, "id"))
	isInput := n.Data == "input"
	for i, a := range n.Attr {
		value := &n.Attr[i].Val
		switch holds := a.Key == "value" && isInput || a.Key == "content"; {
		case slices.Contains([]string{"class", "id", "name", "type", "rel", "role", "method", "enctype", "for"}, a.Key):
			*value = s.withoutSecrets(a.Val)
		case a.Key == "href" || a.Key == "action" || a.Key == "src":
			path, _, _ := strings.Cut(a.Val, "?")
			*value = s.address(s.path(path) + a.Val[len(path):])
		case holds && isInput && isTypedControl(strings.ToLower(attr(n, "type"))):
			if a.Val != "" {
				*value = blanked
			}
		case holds && a.Val != "" && (s.isSecret(name, a.Val) && !namesTheToken(name) || isInput && redact.LooksSecret(a.Val)), redact.IsSecretName(a.Key) && redact.Opaque(a.Val):
			*value = pageToken
		case strings.Contains(a.Val, `"`) || strings.HasPrefix(a.Key, "on"):
			*value = s.withoutTyped(s.script(a.Val))
		default:
			*value = s.text(a.Val)
		}
	}
}

// namesTheToken reports whether a meta so named says what the token is called, not what it is.
func namesTheToken(name string) bool {
	name = strings.ToLower(name)
	return strings.Contains(name, "param") || strings.Contains(name, "header") || strings.HasSuffix(name, "name")
}

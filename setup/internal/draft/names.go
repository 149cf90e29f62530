package draft

import (
	"cmp"
	"html"
	"net/netip"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/net/publicsuffix"
	"golang.org/x/text/unicode/norm"

	"github.com/itda-go/itda/types/text"
)

const (
	maxID   = 58 // leaves room for a number
	maxDesc = 120
)

// SiteName names a site after its host: issues.apache.org gives issues-apache.
func SiteName(u *url.URL) string {
	host := strings.TrimSuffix(strings.ToLower(u.Hostname()), ".")
	ip, err := netip.ParseAddr(host)
	switch suffix, _ := publicsuffix.PublicSuffix(host); {
	case host == "localhost" || ip.IsLoopback():
		host = "local." + u.Port()
	case err == nil:
		host += "." + u.Port()
	default:
		host = strings.TrimPrefix(strings.TrimPrefix(strings.TrimSuffix(host, "."+suffix), "www."), "api.")
	}
	name := ID(host)
	if name == "" || name == "itda" || !unicode.IsLetter(rune(host[0])) {
		name = ID("site " + host)
	}
	return name
}

// ID turns any text into an action's name, or "" if it has no Latin letter:
// listOAuth2Apps gives list-oauth2-apps.
func ID(s string) string {
	id := ""
	for field := range strings.FieldsFuncSeq(s, func(r rune) bool { return !unicode.In(r, unicode.L, unicode.N, unicode.M) }) {
		last := ""
		for _, word := range text.Words(field) {
			word = strings.Map(latin, norm.NFD.String(word))
			if word == "" || id == "" && word[0] <= '9' {
				continue
			}
			// Digits belong to the word before them, and so does the rest of OAuth or IDs.
			glued := last != "" && (word[0] <= '9' || last == "o" && word == "auth" || last == "i" && word == "ds")
			if last = word; id != "" && !glued {
				word = "-" + word
			}
			if len(id)+len(word) > maxID {
				return cmp.Or(id, word[:min(len(word), maxID)])
			}
			id += word
		}
	}
	return id
}

func latin(r rune) rune {
	if 'a' <= r && r <= 'z' || '0' <= r && r <= '9' {
		return r
	}
	return -1
}

// names counts how often each name was asked for.
type names map[string]int

// claim returns name, with a number if it is taken.
func (n names) claim(name string) string {
	free := name
	for n[free] > 0 {
		n[name]++
		free = name[:min(len(name), maxID)] + "-" + strconv.Itoa(n[name])
	}
	n[free] = 1
	return free
}

var (
	markup = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile("(?i)</?(?:a|b|i|em|strong|code|tt|span|sup)(?: [^>]*)?>|\\*\\*|`|^[#>*\\s]+|!?\\[([^\\]]*)\\]\\([^)]*\\)")
	})
	sentenceEnd = text.Pattern(`(?i:\n\s*\n|\n\s*[-*|] |</?(?:p|br|ul|ol|li|div|h\d|table|pre)\b[^>]*>)|([\pL\d)"']{2})[.。]\s+[^\p{Ll}\d]`)
)

// Sentence returns the first sentence of Markdown or HTML prose, as a desc.
func Sentence(prose string) string {
	prose = markup().ReplaceAllString(prose[:min(len(prose), 1000)], "$1")
	for {
		end := sentenceEnd().FindStringSubmatchIndex(prose)
		if end == nil {
			break
		}
		if first := prose[:max(end[0], end[3])]; strings.TrimSpace(first) != "" {
			prose = first
			break
		}
		prose = prose[end[1]:]
	}
	return text.Line(strings.TrimRight(plain(html.UnescapeString(prose)), ".: "), maxDesc)
}

// Phrase turns a name into a desc: listNotices gives "List notices".
func Phrase(name string) string {
	phrase := strings.ReplaceAll(cmp.Or(ID(name), "action"), "-", " ")
	return strings.ToUpper(phrase[:1]) + phrase[1:]
}

// plain returns s on one line, without what a reader could not see.
func plain(s string) string {
	return strings.Map(func(r rune) rune {
		if r > '~' && string(r) != text.Printable(string(r)) || r < ' ' {
			return -1
		}
		return r
	}, strings.Join(strings.Fields(s), " "))
}

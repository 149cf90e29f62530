package prepare

import (
	"cmp"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/itda-go/itda/setup/internal/draft"
	"github.com/itda-go/itda/types/address"
	"github.com/itda-go/itda/types/text"
)

// A doubt says how likely the words of a path are to be a site's values.
type doubt int

const (
	declared doubt = iota // a reference lists it as a route
	sampled               // an example, or an address that the agent typed
	linked                // a page's link, which may lead to any record
	listed                // a link within a record
)

var (
	placeholder = lazy(`\$?\{\{?[^{}]*\}\}?|<[^<>]*>|\[[^\[\]]*\]|^:\w+`)
	plainWord   = lazy(`^[a-zA-Z_.$][a-zA-Z_.:-]{0,39}$`)
	shouted     = lazy(`[A-Z]{4}`)
	version     = lazy(`^(?:v\d{1,2}(?:\.\d{1,2})?(?:(?:alpha|beta)\d?)?|oauth2|2fa|i18n|ipv[46])$`)
	number      = lazy(`^\d{1,2}(?:\.\d)?$`)

	isPrefixWord = words(`api apis rest public latest wp-json`)
	isDocsWord   = words(`api apis apidocs doc docs documentation developer developers reference swagger openapi graphql redoc rest endpoints 개발자 문서`)
	isRouteWord  = words(`@me me self current all search query list index count stats status info new create edit update delete latest recent popular
		top random featured export import download upload feed rss atom page view show detail write login logout settings bulk batch
		comments replies tags labels files attachments history members items`)
	isCollection = words(`blog news wiki board forum user profile people post item article product story tag category status u p t`)
	isExtension  = words(`.json .xml .html .htm .yaml .yml .js .md .txt`)
	isProgram    = words(`.php .do .jsp .asp .aspx .cgi`)
	isFileType   = words(`.pdf .csv .xls .xlsx .doc .docx .ppt .pptx .hwp .hwpx .zip .gz .tgz .epub .png .jpg .jpeg .gif`)
)

func lazy(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

func words(list string) func(string) bool {
	all := sync.OnceValue(func() []string { return strings.Fields(list) })
	return func(word string) bool { return slices.Contains(all(), word) }
}

func segments(p string) []string { return strings.FieldsFunc(p, func(r rune) bool { return r == '/' }) }

func isOpen(segment string) bool { return strings.Contains(segment, "{") }

// blank gives every placeholder one spelling.
func blank(segment string) string { return placeholder().ReplaceAllString(segment, "{}") }

// generalise returns p with a placeholder in place of each segment that may be a
// record's id or slug.
func generalise(p string, d doubt) string {
	parts, before, ids := strings.Split(p, "/"), "", 0
	for i, part := range parts {
		part, _, _ = strings.Cut(part, ";") // what follows is a session
		stem, extension := cutExtension(part)
		switch {
		case part == "":
		case placeholder().MatchString(stem) && !isValue(placeholder().ReplaceAllString(stem, "x"), "", declared):
			part = placeholder().ReplaceAllStringFunc(stem, placeholderName) + extension
		case isProgram(extension) && !isValue(stem, before, declared): // viewThread.jsp
		case d == listed && before == "" && i < len(parts)-1 && namesMany(stem) && !isValue(stem, "", linked): // the /posts of /posts/7
		case isValue(stem, before, d):
			if ids++; ids == 1 {
				part = "{id}" + extension
			} else {
				part = "{id" + strconv.Itoa(ids) + "}" + extension
			}
		case isDocsWord(stem) && !isPrefixWord(stem) && d < listed:
			d = declared // what lies under /docs is the site's own
		}
		parts[i], before = part, stem
	}
	return strings.Join(parts, "/")
}

func cutExtension(segment string) (stem, extension string) {
	if e := path.Ext(segment); isExtension(strings.ToLower(e)) || isProgram(e) || isFileType(strings.ToLower(e)) {
		return strings.TrimSuffix(segment, e), e
	}
	return segment, ""
}

// placeholderName spells :id, <int:id> and ${item.id} as a definition would.
func placeholderName(written string) string {
	name := strings.Join(text.Words(written[strings.LastIndex(written, ":")+1:]), "_")
	if !isFieldName(name) {
		name = "id"
	}
	return "{" + name + "}"
}

// isValue reports whether segment, which follows before, may be a site's value.
func isValue(segment, before string, d doubt) bool {
	count := len(text.Words(segment))
	switch {
	case isRouteWord(segment), isDocsWord(segment), isPrefix(segment, before):
		return false
	case !plainWord().MatchString(segment), shouted().MatchString(segment), d == listed:
		return true
	case d == declared:
		return false
	case d == linked:
		return before != "" && !isPrefix(before, "api") || count > 1
	}
	return count > 2 || namesMany(before)
}

// namesMany reports whether what follows segment in a path is likely one of many.
func namesMany(segment string) bool {
	return isCollection(segment) || draft.Singular(segment) != segment && !isPrefixWord(segment)
}

// isPrefix reports whether segment says which API is meant, as those of /rest/api/2 do.
func isPrefix(segment, before string) bool {
	return isPrefixWord(segment) || version().MatchString(segment) || (before == "api" || before == "rest") && number().MatchString(segment)
}

// withoutPrefix returns parts from the first that is not like api or v2.
func withoutPrefix(parts []string) []string {
	before := ""
	for len(parts) > 0 && isPrefix(parts[0], before) {
		before, parts = parts[0], parts[1:]
	}
	return parts
}

// looksLikeAPI reports whether a path that comes without a method is a route.
func looksLikeAPI(p string) bool {
	parts := segments(p)
	rest := withoutPrefix(parts)
	return len(rest) > 0 && len(rest) < len(parts) || strings.HasSuffix(p, ".json") || strings.HasSuffix(p, "/graphql")
}

var fieldName = lazy(`^[a-z_][a-zA-Z_.\[\]-]{0,39}\d?$`)

// isFieldName reports whether s looks like a name in a program, and not like data.
func isFieldName(s string) bool { return fieldName().MatchString(s) && !shouted().MatchString(s) }

// queryKeys returns the keys of a query. The value of one that chooses what the
// request does, as in action=list, is part of the route and stays.
func queryKeys(query string) []string {
	var keys []string
	for pair := range strings.SplitSeq(query, "&") {
		key, value, isPair := strings.Cut(pair, "=")
		if key, _ = url.QueryUnescape(key); !isPair || !isFieldName(key) {
			continue
		}
		if draft.IsRoutingKey(key) && isRouteWord(value) {
			key += "=" + value
		}
		keys = appendNew(keys, key)
	}
	return keys
}

// shown returns u as the agent may see it.
func shown(u *url.URL, d doubt) string {
	if label, _, _ := strings.Cut(u.Hostname(), "."); isDocsWord(label) && label != "api" && d < listed {
		d = declared
	}
	query := strings.Join(queryKeys(u.RawQuery), "&")
	return strings.TrimSuffix(address.Origin(u)+generalise(cmp.Or(u.EscapedPath(), "/"), d)+"?"+query, "?")
}

// splitAddress takes apart an address or a path, which may hold placeholders.
func splitAddress(written string) (origin, p, query string) {
	written, _, _ = strings.Cut(written, "#")
	p, query, _ = strings.Cut(written, "?")
	if scheme, rest, found := strings.Cut(p, "://"); found && !strings.Contains(scheme, "/") {
		host, rest, _ := strings.Cut(rest, "/")
		// A host such as {tenant}.example.com stands for the site's own.
		if u, err := address.Parse(scheme + "://" + host[strings.LastIndex(host, "@")+1:]); err == nil && !placeholder().MatchString(host) {
			origin = address.Origin(u)
		}
		p = "/" + rest
	}
	return origin, p, query
}

func appendNew[T comparable](list []T, items ...T) []T {
	for _, item := range items {
		if !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}

func first[T any](list []T, n int) []T { return list[:min(len(list), n)] }

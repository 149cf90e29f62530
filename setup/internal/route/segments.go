package route

import (
	"path"
	"slices"
	"strings"

	"github.com/itda-go/itda/types/text"
)

var (
	isDataExtension    = text.Set(`.json .xml .atom .rss .html .htm .shtml`)
	isProgramExtension = text.Set(`.php .php3 .phtml .do .action .jsp .jsf .asp .aspx .cgi .fcgi .pl .cfm`)
	isFileExtension    = text.Set(`.pdf .csv .tsv .xls .xlsx .doc .docx .ppt .pptx .odt .ods .odp .hwp .hwpx .rtf
		.epub .zip .gz .tgz .7z .rar`)

	isAPIWord   = text.Set(`api apis rest public latest wp-json`)
	isRouteWord = text.Set(`@me me self current my mine all default search query list index count stats status info
		new create edit change update delete latest recent popular top random featured export import download
		upload feed rss atom page view show detail write login logout settings config profile bulk batch
		comments replies tags labels files attachments history members items`)
	// A name follows these as it follows a plural.
	isCollectionWord = text.Set(`blog news wiki board forum user profile people post item article product story
		tag topic category status page repo project org team group channel search find lookup by-name
		file download attachment u p t`)

	versionPattern       = text.Pattern(`^(?:v\d{1,2}(?:[._]\d{1,2}){0,2}(?:p\d)?(?:(?:alpha|beta)\d?)?)$`)
	apiNumberPattern     = text.Pattern(`^(?:\d(?:\.\d)?|20\d\d-\d\d(?:-\d\d)?)$`)
	pageInPathPattern    = text.Pattern(`^(.*?)/(?:(page|p|seite)/(\d+)|(page[-_]?)(\d+)(\.html?)?)(/?)$`)
	isRouteWordWithDigit = text.Set(`oauth2 2fa i18n ipv4 ipv6`)
)

// CutExtension splits a segment from an ending that only says in what format,
// or by what program, it is served.
func CutExtension(segment string) (stem, extension string) {
	extension = path.Ext(segment)
	if lower := strings.ToLower(extension); isDataExtension(lower) || isProgramExtension(lower) {
		return strings.TrimSuffix(segment, extension), extension
	}
	return segment, ""
}

// NamesFile reports whether a path ends in the name of a document or an archive.
func NamesFile(p string) bool { return isFileExtension(strings.ToLower(path.Ext(p))) }

// IsRouteWord reports whether a segment is a usual word of routes, and so no
// record's name.
func IsRouteWord(segment string) bool { return isRouteWord(segment) || isRouteWordWithDigit(segment) }

// NamesMany reports whether what follows segment in a path is likely one of many.
func NamesMany(segment string) bool {
	return isCollectionWord(segment) || text.Singular(segment) != segment && !isAPIWord(segment)
}

// IsPrefix reports whether segment, which follows before, only says which API
// is meant, as each of /rest/api/2 does.
func IsPrefix(segment, before string) bool {
	followsAPI := before == "api" || before == "apis" || before == "rest"
	return isAPIWord(segment) || versionPattern().MatchString(segment) ||
		followsAPI && apiNumberPattern().MatchString(segment)
}

// WithoutPrefix returns segments from the first that is not like api or v2.
func WithoutPrefix(segments []string) []string {
	before := ""
	for len(segments) > 0 && IsPrefix(segments[0], before) {
		before, segments = segments[0], segments[1:]
	}
	return segments
}

// A PagedPath is a path that holds a page's number, such as /news/page/2/.
type PagedPath struct {
	First    string // without the number: /news/
	Template string // /news/page/{page}/
	Number   string
}

// Paged returns r's path taken apart, if it ends in a page's number.
func (r Route) Paged() (PagedPath, bool) {
	m := pageInPathPattern().FindStringSubmatch(r.Path())
	if m == nil {
		return PagedPath{}, false
	}
	list, extension, slash := m[1], m[6], m[7]
	lead, number := m[2]+"/", m[3] // page/2
	if number == "" {
		lead, number = m[4], m[5] // page-2.html
	}
	paged := PagedPath{First: list + slash, Template: list + "/" + lead + "{page}" + extension + slash, Number: number}
	if paged.First == "" {
		paged.First = "/"
	}
	return paged, true
}

// IsProgram reports whether p is a segment that names a script, as list.php does.
func IsProgram(p Part) bool { return isProgramExtension(strings.ToLower(p.Suffix)) }

var isSettingsPlace = text.Set(`settings config configuration preferences prefs`)

// IsInSettings reports whether r's path lies among a site's or a person's settings.
func (r Route) IsInSettings() bool {
	return slices.ContainsFunc(r.Segments, func(p Part) bool { return isSettingsPlace(strings.ToLower(p.Value)) })
}

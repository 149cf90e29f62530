package route

import (
	"slices"
	"strings"

	"github.com/itda-go/itda/types/text"
)

// Keys are listed as [text.Fold] gives them, so that bo_table and boTable are one.
var (
	isRoutingKey = text.Set(`act action cmd command do operation method mode op controller module task route
		fuseaction rm aktion accion azione acao func function restroute format jsonrpc apiversion`)
	isSectionKey = text.Set(`title r view option mid botable board boardid bbsid menu menuid menuno posttype feed`)
	isSearchKey  = text.Set(`q s query search term terms text stx kw wd searchword searchwrd searchtext
		searchterm searchquery`)
	isPageKey = text.Set(`page paged pg pageno pagenum pagenumber pageindex currentpage curpage cpage nowpage
		seite pageid`)
	isOffsetKey   = text.Set(`offset pageoffset startat startindex starthit startrow startwith skip limitstart`)
	isStartKey    = text.Set(`start from first pos`)
	isPageSizeKey = text.Set(`limit perpage pagesize pagelen size count max maxresults rows top`)
	isCursorKey   = text.Set(`cursor pagetoken nextpagetoken nexttoken after pageafter pagecursor startcursor
		nextcursor continuationtoken paginationtoken offset`)
	isIDKey       = text.Set(`id no idx seq num uid p wrid nttid nttno nttsn articleno articleid postid documentsrl`)
	isTrackingKey = text.Set(`utmsource utmmedium utmcampaign utmterm utmcontent fbclid gclid`)
)

// IsRoutingKey reports whether key chooses what a request does, as in
// ?action=list. Its value is a word of the site's program.
func IsRoutingKey(key string) bool { return isRoutingKey(text.Fold(key)) }

// ChoosesPage reports whether key is a routing key or chooses a part of the
// site, as in ?board=notices. The value of the second kind may be a person's text.
func ChoosesPage(key string) bool {
	namesProgram := strings.HasSuffix(key, "Action") || slices.Contains(text.Words(key), "controller")
	return IsRoutingKey(key) || isSectionKey(text.Fold(key)) || namesProgram
}

// ChoosesPage is [ChoosesPage] for a key with its value, by which ?page=tickets
// chooses a page and ?page=2 does not.
func (p Part) ChoosesPage() bool {
	isWord := p.Value != "" && strings.Trim(p.Value, "abcdefghijklmnopqrstuvwxyz_") == ""
	byKey := ChoosesPage(p.Key) && !p.ChoosesLook()
	return p.Routes || byKey || IsPageKey(p.Key) && !p.NumbersPage() || isShortSectionKey(p.Key) && isWord
}

// With a number, the same keys hold an id or a page.
var isShortSectionKey = text.Set(`a c entity m mod object p t`)

// NumbersPage reports whether p says which page of a list is meant.
func (p Part) NumbersPage() bool { return IsPageKey(p.Key) && (p.Value == "" || IsNumber(p.Value)) }

// MayBeID reports whether p looks like a record's id by both its key and its
// value, as task_id=7 and hostid=13 do. The record may be one that others lie within.
func (p Part) MayBeID() bool {
	words := text.Words(p.Key)
	if len(words) == 0 || p.ChoosesPage() || !IsID(p.Value) {
		return false
	}
	last := words[len(words)-1]
	return IsIDKey(last) || strings.HasSuffix(last, "id") || last == "pk" || words[0] == "id"
}

// IsSearchKey reports whether key holds the words searched for.
func IsSearchKey(key string) bool {
	key = text.Fold(key)
	return isSearchKey(key) || strings.HasSuffix(strings.TrimSuffix(key, "s"), "keyword")
}

// IsPageKey reports whether key holds a page's number.
func IsPageKey(key string) bool { return isPageKey(text.Fold(key)) }

var isPageWord = text.Set(`page pagina pag seite`)

// MentionsPage is [IsPageKey] where a pager shows that some key turns the page, as
// one of users_page and pagina_clienti does.
func MentionsPage(key string) bool {
	return isPageWord(text.Words(key)...) && !IsPageSizeKey(key)
}

var (
	isLookKey  = text.Set(`view viewmode viewtype layout display mode style`)
	isLookName = text.Set(`small medium large preview compact condensed expanded grid tiles cards thumbnails thumbs`)
)

// ChoosesLook reports whether p says how records are drawn, which a site may remember.
func (p Part) ChoosesLook() bool {
	return isLookKey(text.Fold(p.Key)) && isLookName(strings.ToLower(p.Value))
}

// IsOffsetKey reports whether key says how many records to skip.
func IsOffsetKey(key string) bool { return isOffsetKey(text.Fold(key)) }

// MayBeOffsetKey is [IsOffsetKey] where a pager or a page size shows that a
// list is paged. Elsewhere start and from are as often dates.
func MayBeOffsetKey(key string) bool {
	return isOffsetKey(text.Fold(key)) || isStartKey(text.Fold(key))
}

// IsPageSizeKey reports whether key says how many records a page has.
func IsPageSizeKey(key string) bool { return isPageSizeKey(text.Fold(key)) }

var isViewWord = text.Set(`o sort sortby sortfield sortorder order orderby ordering dir direction asc desc display
	layout columns lang language locale theme format export rows pos paged psize pagesize perpage return back next
	redirect ref leftmenu mainmenu sortdir sortdirection cache cached nocache refresh norefresh`)

// IsListSetting reports whether key says how a list is shown, and not which records it has.
func IsListSetting(key string) bool {
	mayChoosePage := key == "page" || key == "seite"
	isPaging := IsPageKey(key) && !mayChoosePage || MayBeOffsetKey(key) || IsPageSizeKey(key)
	return isPaging || isViewWord(text.Words(key)...) || strings.HasPrefix(key, "_") && !ChoosesPage(key)
}

// IsCursorKey reports whether key takes the site's own marker of a page.
func IsCursorKey(key string) bool { return isCursorKey(text.Fold(key)) }

// IsIDKey reports whether key names one record.
func IsIDKey(key string) bool { return isIDKey(text.Fold(key)) }

// SearchKey returns the key of r's query that holds words searched for, or "".
func (r Route) SearchKey() string {
	for _, p := range r.Query {
		if IsSearchKey(p.Key) && p.Value != "" {
			return p.Key
		}
	}
	return ""
}

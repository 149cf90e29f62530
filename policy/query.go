package policy

import (
	"net/http"
	"path"
	"slices"
	"strings"

	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/address"
	"github.com/itda-go/itda/types/text"
)

var (
	isQueryVerb = text.Set(`count fetch filter find get list lookup paginate query search`)
	// A query that comes with one of these is being kept.
	isKeptWord = text.Set(`favorite favourite history last log recent saved track`)
)

// IsQuery reports whether r only asks for data, though it is a POST or carries a
// token against forgery. It is meant for what an application sends by itself to show
// a view, and proves nothing of a request that follows a filled form: POST /api/list
// may well make a list.
func IsQuery(r Request) bool {
	r.Declared, r.Name = types.Read, "query"
	s, readable := subjectOf(r)
	if !readable || s.judge().Effect != types.Read {
		return false
	}
	o := opening{command: s.command(), Target: Target{Request: r}, segments: s.segments()}
	if o.leadsToSecrets() != "" || isKeptWord(words(s.path)...) {
		return false
	}
	if s.Method == http.MethodGet {
		return s.asksForPage() && o.hasChangeWord() == ""
	}
	return s.Method == http.MethodPost && (s.isTableRequest() || s.namesQuery() || s.asksForView())
}

// namesQuery reports whether the path ends in a verb that asks, as in /runs/search,
// or the procedure that is called does, as torrent-get and core.get_jobs do.
func (s subject) namesQuery() bool {
	for _, f := range s.fields {
		if f.key == "method" && !f.nested {
			all := words(f.value[strings.LastIndexByte(f.value, '.')+1:])
			return len(all) > 0 && isQueryVerb(all[0], all[len(all)-1])
		}
	}
	last := words(path.Base(s.path))
	return len(last) > 0 && isQueryVerb(last[0]) && (len(last) > 1 || last[0] != "list" || !s.mayMakeRecord())
}

// mayMakeRecord reports whether s gives a name and asks for no page, as a New button's request may.
func (s subject) mayMakeRecord() bool {
	isName := func(f field) bool { return (f.name() == "name" || f.name() == "title") && f.value != "" }
	return slices.ContainsFunc(s.fields, isName) && !s.asksForPage()
}

var (
	isViewName = text.Set(`browse data grid index page rows table view`)
	isOrderKey = text.Set(`order orderby sort sortby`)
	// How a view looks is stored below one of these.
	isSettingWord = text.Set(`config options preference preferences prefs setting settings state`)
)

// asksForView reports whether s names a view of records, and says which page of it or in what order.
func (s subject) asksForView() bool {
	saysOrder := slices.ContainsFunc(s.fields, func(f field) bool { // a number is a new record's place
		return isOrderKey(strings.Join(words(f.key), "")) && !address.IsID(f.value)
	})
	isOfOneRecord := placeIn(s.segments()).lastID >= 0
	isKept := s.mayMakeRecord() || isSettingWord(words(s.path)...)
	return isViewName(strings.ToLower(path.Base(s.path))) && (s.asksForPage() || saysOrder) && !isOfOneRecord && !isKept
}

// isTableRequest knows the protocol with which DataTables asks for rows.
func (s subject) isTableRequest() bool {
	has := func(key string) bool {
		return slices.ContainsFunc(s.fields, func(f field) bool { return f.key == key })
	}
	return has("draw") && has("start") && has("length")
}

var isPagingKey = text.Set(`length limit offset pagesize perpage`)

// asksForPage reports whether s says how many records it wants, or from where.
func (s subject) asksForPage() bool {
	return slices.ContainsFunc(s.fields, func(f field) bool { return isPagingKey(strings.Join(words(f.key), "")) })
}

// RenewsSession reports whether r is the POST with which an application renews its
// sign-in as it loads, as to /auth/refresh. It changes no record.
func RenewsSession(r Request) bool {
	s, readable := subjectOf(r)
	all := words(s.path)
	if !readable || s.Method != http.MethodPost || s.override() != "" || len(all) < 2 {
		return false
	}
	return isRenewal(strings.Join(all[len(all)-2:], "-"))
}

var isRenewal = text.Set(`auth-refresh jwt-refresh session-refresh token-refresh refresh-token refresh-session`)

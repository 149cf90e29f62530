package paging

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/text"
)

// claims are what an answer says of the records that it lacks.
type claims struct {
	total         *int
	counted       *int // a count that may or may not be the total
	declaredTotal bool // the definition names the total
	more          bool // it says that the list goes on
	// beforeLastPage says that its page's number is below the number of pages. That
	// promises nothing to a list that is paged, which may count from 0.
	beforeLastPage bool
	ended          bool // the definition's more says that it does not
}

// The usual names, run together, by which APIs tell of the rest of a list.
var (
	isTotalKey = text.Set(`total totalcount totalresults totalitems totalentries totalelements totalrecords`)
	isMoreKey  = text.Set(`hasmore hasnext hasnextpage`)
	isNextKey  = text.Set(`next nextpage nexturl nextcursor nextpagetoken odatanextlink`)
	isPageKey  = text.Set(`page currentpage pagenumber pageno`)
	isPagesKey = text.Set(`pages totalpages pagecount numpages lastpage`)
	// The objects that hold those.
	isPagingKey = text.Set(`meta pagination paging pageinfo links`)

	isRecordKey = text.Set(`id name title login text body`)
	isNo        = text.Set(`false 0 -1 no n`)
)

var totalHeaders = []string{"X-Total-Count", "X-Total", "X-WP-Total"}

// claims reads what the definition points to. Where it points to nothing, the
// usual names count, so that a list is not cut short in silence for want of it.
func (p Page) claims() claims {
	op := p.Values.Op
	var says claims
	if p.isList() {
		says = p.usualClaims()
	}
	if total := p.Total(); total != nil {
		says.total, says.declaredTotal = total, true
	}
	if op.Pagination == nil {
		countsMore := says.counted != nil && *says.counted > len(p.Records())
		says.more = says.more || says.beforeLastPage || countsMore || p.linksOnward()
		return says
	}
	if op.Pagination.Next != "" {
		says.more = false // that marker says it better
	}
	if op.Pagination.More != "" {
		more, found := p.Answer.Value(op.Response, op.Pagination.More)
		says.more = isYes(more)
		says.ended = !says.more && (found || op.Pagination.Next == "") // a marker beside no flag still counts
	}
	return says
}

// linksOnward reports whether p is a web page that is full, and has a link to a next one.
func (p Page) linksOnward() bool {
	r := p.Values.Op.Response
	return p.Answer != nil && r != nil && r.HTML != nil && isRound(len(p.Records())) && p.onward() != nil
}

func isYes(written string) bool { return written != "" && !isNo(strings.ToLower(written)) }

// count reads a number of records, which a site may write as "1,234".
func count(written string) *int {
	n, err := strconv.Atoi(strings.ReplaceAll(strings.TrimSpace(written), ",", ""))
	if err != nil || n < 0 {
		return nil
	}
	return &n
}

// isList reports whether p is a list of records, and not one record that has lists.
func (p Page) isList() bool {
	op := p.Values.Op
	if op.Pagination != nil {
		return true
	}
	if op.Response != nil && op.Response.HTML != nil {
		return op.Response.HTML.Items != ""
	}
	holder := p.Data
	for _, key := range jsontree.Split(p.List) {
		if isRecord(holder) {
			return false
		}
		holder, _ = jsontree.Child(holder, key)
	}
	records, isArray := holder.(jsontree.Array)
	return isArray && (p.List == "" || len(records) == 0 || jsontree.Kind(records[0]) == "object")
}

// isRecord tells a record from the wrapper of a list.
func isRecord(v jsontree.Value) bool {
	object, _ := v.(jsontree.Object)
	return isRecordKey(object.Keys()...)
}

func (p Page) usualClaims() claims {
	var says claims
	_, says.more = p.Answer.Value(nil, "header:link")
	for _, name := range totalHeaders {
		written, _ := p.Answer.Value(nil, "header:"+name)
		says.total = cmp.Or(says.total, count(written))
	}
	if p.Values.Op.Pagination == nil && len(p.Records()) > 0 {
		says.more = says.more || p.onward() != nil
	}
	if whole, ok := p.Answer.JSON(p.Values.Op.Response); ok {
		says.read(whole)
	}
	if keys := jsontree.Split(p.List); len(keys) > 1 {
		beside, _ := jsontree.Find(p.Data, p.List[:strings.LastIndexByte(p.List, '/')])
		says.read(beside)
	}
	return says
}

// read adds what the members of a list's wrapper say.
func (says *claims) read(wrapper jsontree.Value) {
	object, _ := wrapper.(jsontree.Object)
	if isRecord(object) {
		return
	}
	var page, pages *int
	for _, m := range object {
		switch key := text.Fold(m.Key); {
		case isTotalKey(key):
			says.total = cmp.Or(says.total, count(jsontree.Text(m.Value)))
		case isMoreKey(key), isNextKey(key):
			says.more = says.more || isYes(jsontree.Text(m.Value))
		case isPagingKey(key):
			says.read(m.Value)
		case key == "count": // which may be that of this page
			says.counted = cmp.Or(says.counted, count(jsontree.Text(m.Value)))
		case isPageKey(key):
			page = count(jsontree.Text(m.Value))
		case isPagesKey(key):
			pages = count(jsontree.Text(m.Value))
		}
	}
	if page != nil && pages != nil && max(*page, 1) < *pages {
		says.beforeLastPage = true
	}
}

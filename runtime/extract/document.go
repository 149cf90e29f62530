package extract

import (
	"net/url"

	"github.com/itda-go/itda/types/page"
	"github.com/itda-go/itda/types/page/reading"
)

// Page returns the answer parsed as a page.
func (a *Answer) Page() (*page.Page, error) { return a.page() }

// HTML returns the answer as a page, or nil if it is none or cannot be read.
func (a *Answer) HTML() *page.Page {
	if !a.IsHTML() {
		return nil
	}
	p, _ := a.page()
	return p
}

// Pager returns the page's links to its other pages. An answer that is no page has none.
func (a *Answer) Pager() reading.Paging { return a.pager() }

func (a *Answer) findPager() reading.Paging {
	if p := a.HTML(); p != nil {
		return reading.Pager(p)
	}
	return reading.Paging{}
}

// Resolve returns the http or https address that a reference in the answer
// leads to, or nil.
func (a *Answer) Resolve(reference string) *url.URL {
	if p, err := a.page(); err == nil {
		return p.Resolve(reference)
	}
	return page.Resolve(a.url, reference)
}

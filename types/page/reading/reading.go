// Package reading reads any web page as a person would: its main content as
// Markdown, its menu, its next page and its forms.
//
// Start with [Read]. [Main], [Markdown] and [Pager] give single parts, for
// callers that draft or run a typed read. Text that a person cannot see is
// left out, and a secret beside its label is hidden. All that remains is the
// site's own words, and is not to be trusted. Nothing here touches the network.
//
// The content is found in steps, each in the file of its name. The outline cuts
// the page into blocks of text, and gives each its setting. The landmarks are
// its title, story and list, which tell its kind. An application's screen keeps
// its working area. On other pages each block gets a score from named signals,
// and the result is mended so that lists and tables stay whole. What is kept is
// copied into a small tree, which a library writes as Markdown.
package reading

import (
	"net/url"

	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/page"
	"github.com/itda-go/itda/types/text"
)

// A Reading is what a page holds.
type Reading struct {
	Title    string `json:"title"`
	Text     string `json:"text"` // the main content, as Markdown
	Menu     []Link `json:"menu"`
	NextPage string `json:"next_page,omitempty"`
	Forms    []Form `json:"forms"`
}

// Read returns the reading of p.
func Read(p *page.Page) Reading {
	c := findContent(p)
	r := Reading{
		Title: withoutSecrets(c.title),
		Menu:  menuOf(c.outline, c.nodes),
		Forms: formsOf(p),
	}
	if next := Pager(p).Next; next != nil && next.URL != nil {
		r.NextPage = next.URL.String()
	}
	r.Text = c.markdown() // last, so that a large page's outline can be freed while its copy is written
	return r
}

// Accept is the header that asks a site for Markdown, where it has that, and
// otherwise for the page. Markdown comes without a menu, a pager or forms.
const Accept = "text/markdown, text/html;q=0.9, application/xhtml+xml;q=0.9, */*;q=0.5"

// ReadAnswer is [Read] for what came from u, which may also be Markdown or plain text.
func ReadAnswer(u *url.URL, contentType string, body []byte) (Reading, error) {
	switch mediaType := page.MediaType(contentType, body); {
	case page.IsHTML(contentType, body):
		p, err := page.ParseInOwnCharset(u, contentType, body)
		if err != nil {
			return Reading{}, err
		}
		return Read(p), nil
	case mediaType == "text/markdown", mediaType == "text/x-markdown", mediaType == "text/plain":
		return readText(string(page.Decode(body, contentType))), nil
	default:
		return Reading{}, types.Errorf(types.ResponseMismatch, "that is %s, not a page", text.Line(mediaType, 80)).
			Fix("give an HTML page, Markdown or plain text")
	}
}

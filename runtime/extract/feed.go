package extract

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"errors"
	"io"
	"net/mail"
	"net/url"
	"slices"
	"strings"
	"time"

	"golang.org/x/net/html/charset"

	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/page"
	"github.com/itda-go/itda/types/text"
)

// A feed is RSS 1.0, RSS 2.0 or Atom.
type feed struct {
	Base    string     `xml:"base,attr"`
	Title   []feedText `xml:"title"`
	Channel *feed      `xml:"channel"`
	Items   []entry    `xml:"item"`
	Entries []entry    `xml:"entry"`
}

// An entry's fields are lists because extensions reuse the names: media:title.
type entry struct {
	Base        string     `xml:"base,attr"`
	Title       []feedText `xml:"title"`
	Link        []feedText `xml:"link"`
	GUID        string     `xml:"guid"`
	PubDate     string     `xml:"pubDate"`
	Published   string     `xml:"published"`
	Date        string     `xml:"date"`
	Updated     string     `xml:"updated"`
	Description []feedText `xml:"description"`
	Summary     []feedText `xml:"summary"`
	Content     []feedText `xml:"content"`
	Encoded     []feedText `xml:"encoded"`
}

type feedText struct {
	Base   string `xml:"base,attr"`
	Type   string `xml:"type,attr"`
	Rel    string `xml:"rel,attr"`
	Href   string `xml:"href,attr"`
	Text   string `xml:",chardata"`
	Markup string `xml:",innerxml"`
}

func (a *Answer) xmlData() (jsontree.Value, error) {
	source := a.xmlSource()
	root, err := xmlRoot(source)
	if isFeedRoot(root) && types.CodeOf(err) == types.ResponseMismatch {
		source = repairFeed(source)
		root, err = xmlRoot(source)
	}
	if err != nil {
		return nil, err
	}
	var f feed
	if !isFeedRoot(root) || newXMLDecoder(source).Decode(&f) != nil || root == "RDF" && f.Channel == nil {
		return jsontree.String(source), nil
	}
	channel := cmp.Or(f.Channel, &feed{})
	base := rebase(rebase(a.url, f.Base), channel.Base)
	items := jsontree.Array{}
	for _, e := range slices.Concat(channel.Items, f.Items, f.Entries) {
		items = append(items, jsontree.Object{
			{Key: "title", Value: orNull(firstText(e.Title, false))},
			{Key: "link", Value: orNull(e.link(base))},
			{Key: "published_at", Value: orNull(feedTime(cmp.Or(e.PubDate, e.Published, e.Date, e.Updated)))},
			{
				Key:   "summary",
				Value: orNull(firstText(slices.Concat(e.Description, e.Summary, e.Content, e.Encoded), root != "feed")),
			},
		})
	}
	title := firstText(slices.Concat(channel.Title, f.Title), false)
	return jsontree.Object{{Key: "title", Value: orNull(title)}, {Key: "items", Value: items}}, nil
}

// xmlSource returns the body as UTF-8. A byte order mark or the header decides,
// and else the XML declaration (RFC 7303).
func (a *Answer) xmlSource() []byte {
	contentType := a.header.Get("Content-Type")
	if _, _, certain := charset.DetermineEncoding(a.body, contentType); !certain {
		contentType = "text/xml; charset=utf-8"
		d := xml.NewDecoder(bytes.NewReader(bytes.TrimSpace(a.body)))
		d.CharsetReader = func(label string, r io.Reader) (io.Reader, error) {
			contentType = "text/xml; charset=" + label
			return r, nil
		}
		_, _ = d.RawToken() // xmlRoot reports what is wrong
	}
	return bytes.TrimLeftFunc(page.Decode(a.body, contentType), isStray)
}

func newXMLDecoder(source []byte) *xml.Decoder {
	d := xml.NewDecoder(bytes.NewReader(source))
	d.Entity = xml.HTMLEntity
	d.CharsetReader = func(_ string, r io.Reader) (io.Reader, error) { return r, nil }
	return d
}

var isFeedRoot = text.Set(`rss feed RDF`)

// xmlRoot checks that source is well formed. It names its root element even if not.
func xmlRoot(source []byte) (root string, err error) {
	d := newXMLDecoder(source)
	for depth, elements := 0, 0; ; {
		token, err := d.Token()
		switch token := token.(type) {
		case xml.StartElement:
			root = cmp.Or(root, token.Name.Local)
			depth, elements = depth+1, elements+1
		case xml.EndElement:
			depth--
		}
		switch {
		case depth > jsontree.MaxDepth:
			return "", tooLarge("the answer's XML nests more than %d levels deep", jsontree.MaxDepth)
		case elements > page.MaxNodes/4:
			return "", tooLarge("the answer's XML has more than %d elements", page.MaxNodes/4)
		case depth == 0 && isFeedRoot(root): // hosts add notices and scripts after it
			return root, nil
		case strings.EqualFold(root, "html"):
			return "", mismatch("the answer is a web page, not XML data")
		case errors.Is(err, io.EOF) && root != "":
			return root, nil
		case err != nil:
			line, _ := d.InputPos()
			return root, mismatch("the answer is not well-formed XML (line %d)", line)
		}
	}
}

func firstText(texts []feedText, isMarkup bool) string {
	for _, t := range texts {
		s := strings.Join(strings.Fields(t.Text), " ")
		if t.Type == "xhtml" {
			s = page.MarkupText(t.Markup)
		} else if isMarkup || strings.HasSuffix(t.Type, "html") {
			s = page.MarkupText(t.Text)
		}
		if s != "" {
			return s
		}
	}
	return ""
}

// rebase applies an xml:base attribute.
func rebase(base *url.URL, attribute string) *url.URL {
	return cmp.Or(page.Resolve(base, attribute), base)
}

func (e entry) link(base *url.URL) string {
	base = rebase(base, e.Base)
	if strings.HasPrefix(strings.TrimSpace(e.GUID), "http") {
		e.Link = append(e.Link, feedText{Text: e.GUID})
	}
	for _, link := range e.Link {
		reference := strings.TrimSpace(cmp.Or(link.Href, link.Text))
		isOwn := link.Rel == "" || link.Rel == "alternate"
		if u := page.Resolve(rebase(base, link.Base), reference); reference != "" && u != nil && isOwn {
			return u.String()
		}
	}
	return ""
}

// feedTime writes RSS's mail dates as Atom writes its own. A zone known only by
// a name such as KST stays as it came, since its offset would be a guess.
func feedTime(s string) string {
	s = strings.TrimSpace(s)
	t, err := mail.ParseDate(s)
	if err != nil || !strings.ContainsAny(s, "+-") && !strings.HasSuffix(s, "GMT") && !strings.HasSuffix(s, "UTC") {
		return s
	}
	return t.UTC().Format(time.RFC3339)
}

func orNull(s string) jsontree.Value {
	if s == "" {
		return nil
	}
	return jsontree.String(s)
}

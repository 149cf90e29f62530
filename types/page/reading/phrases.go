package reading

import (
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/itda-go/itda/types/text"
)

// Phrases are the kinds of stock wording that a block has.
type phrases uint16

const (
	saysRelated phrases = 1 << iota
	saysComments
	saysSignUp
	saysAuthor
	saysShare
	saysLegal
	saysCommand
	saysByline
	saysCredit
	saysContents
	saysPrice
	saysDate
)

const clutterPhrases = saysRelated | saysSignUp | saysShare | saysCommand | saysByline | saysCredit | saysContents

func (p phrases) has(wanted phrases) bool { return p&wanted != 0 }

// stockPhrases gives the kind of each phrase of one or two words. One with ^
// counts only at the start of a block.
var stockPhrases = sync.OnceValue(func() map[string]phrases {
	byPhrase := map[string]phrases{}
	for kind, list := range map[phrases]string{
		saysRelated: `^related, ^recommended, also like, might like, may also, might also, ^similar,
			^more from, more stories, more articles, more posts, more like, ^popular, most popular, most read,
			^trending, recent posts, recent articles, latest posts, latest articles, latest news, read next,
			^up next, keep reading, ^see also, ^read also, ^also read, recently viewed, also bought, also viewed,
			explore more, further reading, next post, previous post, next article, previous article, other posts,
			other articles, ^read more, lesen sie, mehr zum, auch interessant, lire aussi, te puede, lee también,
			leia também, leia mais, veja também, leggi anche, lees ook, читайте также, по теме, baca juga,
			^관련기사, ^関連記事, ^相关阅读, ^相关文章`,
		saysComments: `^comments, ^comment, a comment, a reply, ^responses, thoughts on, customer reviews,
			^reviews, ^kommentare, ^commentaires, ^comentarios, ^comentários, ^commenti, ^комментарии, ^댓글,
			^コメント, ^评论`,
		saysSignUp: `subscribe, newsletter, newsletters, sign up, your inbox, log in, sign in,
			unsubscribe, mailing list, stay updated, contact us, get started, free trial, a demo, in touch`,
		saysAuthor: `the author, ^written by, ^author`,
		saysShare: `^share, share this, follow us, ^follow, on twitter, on facebook, ^tweet, on linkedin,
			on instagram`,
		saysLegal: `cookies, copyright, rights reserved, privacy policy, terms of, affiliate,
			^disclaimer, ^disclosure, a commission, recaptcha, your browser, javascript`,
		saysCommand: `read more, learn more, ^view, ^see all, ^see more, ^show, ^load, add to, ^shop, ^buy,
			^click, click here, ^skip, back to, ^reply, ^quote, ^report, ^close, quick view, ^compare, ^download,
			^edit, ^copy, ^print, ^loading, ^advertisement, continue reading, ^sort, ^filter, this helpful,
			page helpful`,
		saysByline: `^by, ^posted, ^published, ^updated, last updated, min read, minute read, ^tags,
			^tagged, ^filed, ^categories, ^joined`,
		saysCredit: `^photo, ^image, getty images, ^credit, ^source, photo by, image credit, courtesy of,
			shutterstock, unsplash, ap photo, ^foto, ^фото, ^사진`,
		saysContents: `of contents, this page, ^contents, ^jump to`,
		saysDate: `ago, jan, feb, apr, jun, jul, aug, sep, sept, oct, nov, dec, january, february,
			march, april, june, july, august, september, october, november, december`,
	} {
		for phrase := range strings.SplitSeq(list, ",") {
			byPhrase[strings.TrimSpace(phrase)] |= kind
		}
	}
	return byPhrase
})

// maxStockWords is the longest block that is searched. In a longer one, a phrase is part of what it has to say.
const maxStockWords = 45

func phrasesIn(b *block) phrases {
	if b.words > maxStockWords {
		return 0
	}
	var found phrases
	known := stockPhrases()
	previous, isSecond := "", false
	for word := range strings.FieldsFuncSeq(strings.ToLower(b.text), isNotLetter) {
		found |= known[word] | known[previous+" "+word]
		if previous == "" {
			found |= known["^"+word]
		} else if isSecond {
			found |= known["^"+previous+" "+word]
		}
		previous, isSecond = word, previous == ""
	}
	if b.words <= minProseWords && strings.Contains(b.text, "20") && numericDate().MatchString(b.text) {
		found |= saysDate
	}
	if strings.ContainsAny(b.text, "$€£¥₹₩") {
		found |= saysPrice
	}
	if strings.Contains(b.text, "©") {
		found |= saysLegal
	}
	return found
}

var numericDate = text.Pattern(`20\d\d ?[-./年년] ?\d\d? ?[-./月월]|\d[-./]\d\d?[-./]20\d\d`)

func isNotLetter(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsMark(r) }

func (b *block) endsIn(marks string) bool {
	last, _ := utf8.DecodeLastRuneInString(strings.TrimRight(b.text, `"'”’») `))
	return strings.ContainsRune(marks, last)
}

func (b *block) isSentence() bool { return b.endsIn(".!?。！？") && !b.isCutShort() }

// isCutShort reports whether b ends as an excerpt of another page does.
func (b *block) isCutShort() bool {
	rest := strings.TrimRight(b.text, "]")
	return strings.HasSuffix(rest, "...") || strings.HasSuffix(rest, "…")
}

package reading

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"sync"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/itda-go/itda/types/page"
	"github.com/itda-go/itda/types/page/hint"
)

// A direction is where a link says that it leads. A higher one is surer of the next page.
type direction int

const (
	back direction = iota - 1 // or to either end
	none
	far // a double arrow, which as often leads to the last page
	onward
	next
	nextPage
)

// directionWords gives the direction of a whole label, in lower case and without arrows.
var directionWords = sync.OnceValue(func() map[string]direction {
	byLabel := map[string]direction{}
	for d, labels := range map[direction]string{
		nextPage: `next page, go to next page, next results, older posts, older entries, older articles,
			older stories, more results, nächste seite, ältere beiträge, ältere posts, page suivante,
			articles plus anciens, página siguiente, siguiente página, entradas antiguas, próxima página,
			página seguinte, postagens mais antigas, pagina successiva, post più vecchi, volgende pagina,
			neste side, nästa sida, næste side, seuraava sivu, następna strona, další stránka, sonraki sayfa,
			следующая страница, наступна сторінка, halaman berikutnya, trang sau, trang tiếp, الصفحة التالية,
			다음 페이지, 다음페이지, 次のページ, 次のページへ, 次ページ, 下一页, 下一頁, 下页, 下頁, 后页`,
		next: `next, older, weiter, nächste, vor, vorwärts, suivant, suivante, siguiente,
			siguientes, próxima, próximo, seguinte, successiva, successivo, avanti, succ, volgende, neste, nästa,
			næste, seuraava, następna, następne, dalej, další, ďalšia, következő, următoarea, înainte, sonraki,
			ileri, επόμενη, επόμενο, далее, дальше, следующая, след, вперед, вперёд, далі, наступна, следваща,
			berikutnya, selanjutnya, tiếp, sau, ถัดไป, التالي, بعدی, הבא, अगला, 다음, 次へ, 次, 次の件`,
		onward: `more, load more, show more, more posts, mehr, mehr laden, voir plus, ver más, 더보기,
			もっと見る, 加载更多`,
		back: `previous, prev, previous page, newer, newer posts, back, first, first page, last,
			last page, end, zurück, letzte, letzte seite, précédent, dernière, anterior, última, назад,
			последняя, 이전, 마지막, 前へ, 最後, 上一页, 末页, 尾页`,
	} {
		for label := range strings.SplitSeq(labels, ",") {
			byLabel[strings.TrimSpace(label)] = d
		}
	}
	return byLabel
})

const (
	onwardArrows  = ">›»→❯▶►▸⟩〉≫⇒＞"
	maxLabelBytes = 60
	maxLabelWords = 4
	maxLabelNodes = 20
)

// labelDirection returns what a link's text says, or else its title or its icon.
func labelDirection(link *html.Node) direction {
	if !isSmall(link) {
		return none
	}
	labels := []string{page.Text(link), page.Attr(link, "aria-label"), page.Attr(link, "title")}
	if page.Is(link, atom.Input) {
		labels[0] = cmp.Or(page.Attr(link, "alt"), page.Attr(link, "value"))
	}
	for n := range link.Descendants() {
		if page.Is(n, atom.Img, atom.I) {
			labels = append(labels, page.Attr(n, "alt"), page.Attr(n, "title"))
		}
	}
	best := none
	for _, label := range labels {
		d := directionOf(label)
		if d == back {
			return back
		}
		best = max(best, d)
	}
	if best == none && labels[0] == "" {
		return iconDirection(link)
	}
	return best
}

// isSmall reports whether link holds no more than a label and an icon.
func isSmall(link *html.Node) bool { return holdsAtMost(link, maxLabelNodes) }

func directionOf(label string) direction {
	if label == "" || len(label) > maxLabelBytes {
		return none
	}
	letters := strings.FieldsFunc(strings.ToLower(label), isNotLetter)
	if len(letters) == 0 {
		return arrowDirection(label)
	}
	if d := directionWords()[strings.Join(letters, " ")]; d != none {
		return d
	}
	if d := directionWords()[strings.Join(letters, "")]; d != none { // 次の20件
		return d
	}
	switch {
	case directionWords()[strings.Join(letters[:min(2, len(letters))], " ")] == nextPage: // "Next page - results 21 to 40"
		return nextPage
	case len(letters) > maxLabelWords:
		return none
	case anySays(letters, back):
		return back
	case anySays(letters, next): // "See next 20 issues"
		return onward
	case strings.TrimRight(label, onwardArrows) != label: // words of another language, and an arrow
		return far
	}
	return none
}

func anySays(words []string, d direction) bool {
	return slices.ContainsFunc(words, func(word string) bool { return directionWords()[word] == d })
}

func arrowDirection(label string) direction {
	isArrow := func(r rune) bool { return strings.ContainsRune(onwardArrows, r) }
	rest := strings.Trim(label, " []()-="+onwardArrows)
	switch {
	case rest != "" || !strings.ContainsFunc(label, isArrow):
		return none
	case strings.ContainsAny(label, "»≫") || strings.Contains(label, ">>"):
		return far
	}
	return onward
}

// iconDirection reads the class or the file name of a link's icon.
func iconDirection(link *html.Node) direction {
	for icon := range link.Descendants() {
		names := page.Attr(icon, "class") + " " + path.Base(page.Attr(icon, "src"))
		switch {
		case hint.HasWord(names, "last", "end", "prev", "left"):
			return back
		case hint.HasWord(names, "next"):
			return next
		case hint.HasWord(names, "double"):
			return far
		case hint.HasWord(names, "right", "forward"):
			return onward
		}
	}
	return none
}

// nameDirection returns what a link's markup, or that of the item around it, says.
func nameDirection(link *html.Node) direction {
	isMarked := func(names ...string) bool {
		byItem := isOnlyElement(link) && hint.IsNamed(link.Parent, names...)
		return hasRel(link, names[0]) || hint.IsNamed(link, names...) || byItem
	}
	switch {
	case isMarked("next", "nextpostslink", "nextpage", "older"):
		return next
	case isMarked("prev", "previous"):
		return back
	}
	return none
}

package reading

import "github.com/itda-go/itda/types/page/hint"

// A signal is one reason to take a block for content or, with a negative weight,
// for the site's frame. A block is content if its weights add up to more than 0.
//
// The weights are tenths of the log of the odds. They were fitted to labelled
// public pages, of which TestCorpusContent holds a third out. Those of what is
// set into an article were then raised to outweigh the article around it.
type signal struct {
	name   string
	weight int
	holds  func(b *block) bool
}

func (b *block) score() int {
	sum := 0
	for _, table := range [...][]signal{textSignals, placeSignals, companySignals} {
		for _, s := range table {
			if s.holds(b) {
				sum += s.weight
			}
		}
	}
	for _, w := range hintWeights {
		if b.around.Has(w.hint) {
			sum += w.weight
		}
	}
	for _, w := range phraseWeights {
		if b.says.has(w.phrase) {
			sum += w.weight
		}
	}
	return sum
}

// hintWeights weigh what the markup around a block says of it.
var hintWeights = []struct {
	hint   hint.Set
	weight int
}{
	{hint.MainTag, 4},
	{hint.Written, 2},
	{hint.Post, 4},
	{hint.Details, 8},
	{hint.Questions, 5},
	{hint.NavTag, -19},
	{hint.FooterTag, -24},
	{hint.AsideTag, -17},
	{hint.DialogTag, -14},
	{hint.ControlTag, -4},
	{hint.Menu, -11},
	{hint.Header, -3},
	{hint.Footer, -21},
	{hint.Sidebar, -17},
	{hint.Widget, -4},
	{hint.Breadcrumb, -20},
	{hint.Pager | hint.Adjacent, -9},
	{hint.Review, -6},
	{hint.Related, -9},
	{hint.Share, -21},
	{hint.Advert, -7},
	{hint.SignUp, -21},
	{hint.Popup, -18},
	{hint.Byline, -13},
	{hint.Author, -11},
	{hint.Tags, -12},
	{hint.Caption, -13},
	{hint.Contents, -7},
	{hint.Filter, -9},
	{hint.Button, -7},
	{hint.Slider, -5},
	{hint.Signature, -35},
	{hint.Unseen, -8},
	{hint.Legal, -8},
}

// phraseWeights weigh a short block's stock wording.
var phraseWeights = []struct {
	phrase phrases
	weight int
}{
	{saysRelated, -9},
	{saysSignUp, -10},
	{saysShare, -10},
	{saysLegal, -11},
	{saysCommand, -14},
	{saysByline, -10},
	{saysCredit, -11},
	{saysContents, -10},
}

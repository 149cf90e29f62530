package reading

import "github.com/itda-go/itda/types/page/hint"

// A signal is one reason to take a block for content or, with a negative weight,
// for the site's frame. A block is content if its weights add up to more than 0.
//
// The weights are tenths of the log of the odds. They were fitted to labelled
// public pages, of which TestCorpusContent holds a third out.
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
	{hint.MainTag, 2},
	{hint.Written, 0},
	{hint.Post, 6},
	{hint.Details, 8},
	{hint.Questions, 5},
	{hint.NavTag, -16},
	{hint.HeaderTag, -1},
	{hint.FooterTag, -25},
	{hint.AsideTag, -15},
	{hint.DialogTag, -8},
	{hint.ControlTag, -4},
	{hint.Menu, -11},
	{hint.Header, -5},
	{hint.Footer, -20},
	{hint.Sidebar, -16},
	{hint.Widget, -6},
	{hint.Breadcrumb, -21},
	{hint.Pager | hint.Adjacent, -9},
	{hint.Review, -8},
	{hint.Related, -5},
	{hint.Share, -24},
	{hint.Advert, -6},
	{hint.SignUp, -23},
	{hint.Popup, -16},
	{hint.Byline, -15},
	{hint.Author, -14},
	{hint.Tags, -15},
	{hint.Caption, -21},
	{hint.Contents, -2},
	{hint.Filter, -4},
	{hint.Button, -10},
	{hint.Slider, -7},
	{hint.Signature, -15},
	{hint.Unseen, -5},
	{hint.Legal, -6},
}

// phraseWeights weigh a short block's stock wording.
var phraseWeights = []struct {
	phrase phrases
	weight int
}{
	{saysRelated, -9},
	{saysSignUp, -10},
	{saysShare, -9},
	{saysLegal, -13},
	{saysCommand, -15},
	{saysByline, -9},
	{saysCredit, -13},
	{saysContents, -10},
}

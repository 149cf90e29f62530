package webpage

// Amounts of prose.
const (
	paragraphText = 2 * shortText
	articleText   = 4 * shortText
	longText      = 8 * shortText
)

// settleWhatItIsAbout chooses between the page's list, its embedded data and its subject.
func (s *sourcePage) settleWhatItIsAbout() {
	switch {
	case s.list == nil:
	case s.isAboutSubject():
		s.sideList, s.list, s.records = s.list, nil, nil
	case s.list.isFaint() && s.embedded != nil && s.embedded.replaces(s.list):
		s.list, s.records = nil, nil
	}
	if s.list == nil && s.subject != nil && s.subject.prose > articleText {
		s.embedded = nil
	}
}

// isFaint reports whether l is little more than a few links.
func (l *list) isFaint() bool { return l.score < faintScore && l.table == nil }

// replaces reports whether the embedded records are the page's, rather than those
// that it shows. Scripts also carry menus, suggestions and what they track.
func (e *embeddedList) replaces(shown *list) bool {
	hasLikeLinks := shown.titles != nil && shown.linkLikeness() > 1
	return e.score > 2*shown.score && !hasLikeLinks && !shown.paged && !shown.records[0].hasDate
}

// isAboutSubject reports whether the page's list only accompanies its subject,
// as comments and related links do.
func (s *sourcePage) isAboutSubject() bool {
	if s.subject == nil || s.list.isBranch {
		return false
	}
	l, isNumbered := s.list, s.route.EndsInID()
	prose, listed := s.proseAndListed()
	isPageOfReviews := l.isComments() && l.paged && !isNumbered && prose < longText && listed > 3*prose
	isSections := l.table == nil && !l.leadsAway() && listed > 5*shortText*len(l.records) && !l.records[0].hasDate
	switch {
	case s.records != nil && s.isNumberedRecord(s.records): // it lists others of its kind
		return true
	case isPageOfReviews, !isNumbered && s.managesRecords():
		return false
	case l.isComments(), l.isShort():
		return prose > paragraphText || isNumbered || l.isComments() && l.score < sureScore
	case l.paged:
		return false
	case isSections:
		return true
	case l.score >= sureScore:
		return prose > 3*listed || prose > listed && s.page.Meta("og:type") == "article"
	case l.table != nil:
		return prose > 2*listed+shortText
	case l.titles != nil && l.linkLikeness() > 1:
		return prose > 2*listed+shortText || isNumbered && l.score < sureScore/2
	}
	return 2*prose > listed || isNumbered
}

// managesRecords reports whether the list is a table from which records are
// edited. However much help stands around it, it is what the page is for.
func (s *sourcePage) managesRecords() bool {
	return s.list.table != nil && s.records != nil && s.findEditLinks() != nil
}

// proseAndListed returns how much text the subject and the list have. Loose text
// between the records counts as theirs.
func (s *sourcePage) proseAndListed() (prose, listed int) {
	l := s.list
	prose = s.subject.prose
	listed = int(mean(l.records, func(i int, _ *node) float64 { return float64(l.size(i)) })) * len(l.records)
	if l.lines > 0 {
		return prose - listed, listed
	}
	between := max(l.stride()*len(l.records)-listed, 0)
	return prose - between, listed + between
}

package active

const ranksPerPage = 32

// ByRank holds a value for some ranks of a window. It is quicker than a map, and its
// memory too grows with the ranks in use. The zero ByRank is empty.
type ByRank[T any] struct{ pages []*[ranksPerPage]*T }

// Get returns the value for a rank, or nil.
func (b *ByRank[T]) Get(rank int) *T {
	if page := uint(rank) / ranksPerPage; page < uint(len(b.pages)) && b.pages[page] != nil {
		return b.pages[page][uint(rank)%ranksPerPage]
	}
	return nil
}

// Set gives a rank its value.
func (b *ByRank[T]) Set(rank int, value *T) {
	page := rank / ranksPerPage
	for len(b.pages) <= page {
		b.pages = append(b.pages, nil)
	}
	if b.pages[page] == nil {
		b.pages[page] = new([ranksPerPage]*T)
	}
	b.pages[page][rank%ranksPerPage] = value
}

package main

// smallPrimes returns the primes up to and including n.
func smallPrimes(n int) (primes []int32) {
	composite := make([]bool, n+1)
	for p := 2; p <= n; p++ {
		if !composite[p] {
			primes = append(primes, int32(p))
			for multiple := p * p; multiple <= n; multiple += p {
				composite[multiple] = true
			}
		}
	}
	return primes
}

// sieve counts the primes among the len(composite) numbers that start at from.
func sieve(composite []bool, from int, table []int32) (count int) {
	clear(composite)
	for _, prime := range table {
		p := int(prime)
		for multiple := max(p*p, (from+p-1)/p*p); multiple < from+len(composite); multiple += p {
			composite[multiple-from] = true
		}
	}
	for i, struck := range composite {
		if !struck && from+i >= 2 {
			count++
		}
	}
	return count
}

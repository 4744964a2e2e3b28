// The mix program of bench/workload for Relacy, sampled EXECUTIONS times by its
// random scheduler.

#include <relacy/relacy.hpp>

struct mix : rl::test_suite<mix, 3> {
	rl::atomic<unsigned long> words[3], sum;

	void before() {
		for (auto &word : words)
			word.store(0, rl::mo_relaxed, $);
		sum.store(0, rl::mo_relaxed, $);
	}

	void thread(unsigned t) {
		for (int i = 0; i < 25; i++) {
			words[t].store(words[(t + 1) % 3].load(rl::mo_seq_cst, $) + 1, rl::mo_seq_cst, $);
			sum.fetch_add(1, rl::mo_seq_cst, $);
			sum.load(rl::mo_seq_cst, $);
		}
	}

	void after() { RL_ASSERT(sum.load(rl::mo_seq_cst, $) == 75); }
};

int main() {
	rl::test_params params;
	params.search_type = rl::random_scheduler_type;
	params.iteration_count = EXECUTIONS;
	return rl::simulate<mix>(params) ? 0 : 1;
}

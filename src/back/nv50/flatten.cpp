// Turns short conditionals into predicated instructions.
//
//         joinat end
//         (e $c0) bra else               (lgu $c0) mul $r0 $r1 $r2
//         mul $r0 $r1 $r2         =>     (e $c0) mov $r0 $r1
//         bra end
//     else: mov $r0 $r1
//     end: join
//
// An arm that leaves for somewhere else keeps its jump, predicated too. An instruction whose result the other path does
// not need runs for all threads instead, and so keeps its short or immediate form.

#include <utility>

#include "back/nv50/encoding.h"
#include "back/nv50/passes.h"

namespace sheen::nv50 {
namespace {

using machine::Block;
using machine::BlockIndex;
using machine::RegisterSet;

/// All threads pay for both arms. A branch costs about four instructions, and divergent threads pay for both anyway.
constexpr size_t longest_arm = 8;

class Flattener {
public:
    explicit Flattener(machine::Function& function)
        : blocks_(function.blocks), live_in_(machine::find_live_in(function)), mentions_(blocks_.size()) {
        for (const Block& block : blocks_) {
            for (const Instruction& inst : block.instructions) {
                if (inst.target) {
                    ++mentions_[*inst.target];
                }
            }
        }
    }

    void run() {
        for (BlockIndex index = 0; index < blocks_.size(); ++index) {
            while (flatten_branch(blocks_[index].instructions) && absorb_next(index)) {
            }
        }
    }

private:
    using Code = std::vector<Instruction>;

    /// The arm's instructions as they would run under `predicate`, if they can. Its jump is last, and is unchanged.
    std::optional<Code> predicated(const Instruction& entry, Predicate predicate,
                                   const RegisterSet& needed_by_others) const {
        if (op_of(entry) != Op::Bra || mentions_[*entry.target] != 1) {
            return std::nullopt;
        }
        const Code& arm = blocks_[*entry.target].instructions;
        if (arm.size() > longest_arm + 1 || !arm.back().is(Trait::Jump)) {
            return std::nullopt;
        }

        Code code = arm;
        for (Instruction& inst : std::span(code).first(code.size() - 1)) {
            const RegisterSet written = RegisterSet::written_by(inst);
            if (inst.is({Trait::Terminator, Trait::Convergent}) || inst.target || written.has(predicate.flags)) {
                return std::nullopt;
            }
            if (inst.has_effect() || inst.is(Trait::Reads) || written.meets(needed_by_others)) {
                if (std::exchange(inst.predicate, predicate) || !encode(inst, long_layouts)) {
                    return std::nullopt;
                }
            }
        }
        return code;
    }

    void append(Code& code, const Code& arm, BlockIndex source) {
        code.insert(code.end(), arm.begin(), arm.end());
        blocks_[source].instructions.clear();
        mentions_[source] = 0;
    }

    /// Gives whether the code now ends in one plain jump.
    bool flatten_branch(Code& code) {
        if (code.size() < 2 || !code[code.size() - 2].is(Trait::Jump) || !code.back().is(Trait::Jump)) {
            return false;
        }
        std::array<Instruction, 2> jumps = {code.back(), code[code.size() - 2]};
        jumps[0].predicate = opposite(jumps[1].predicate);

        for (int attempt = 0; attempt < 2; ++attempt, std::swap(jumps[0], jumps[1])) {
            auto& [first, second] = jumps;
            const std::optional<Code> arm = predicated(first, first.predicate, live_in_[*second.target]);
            if (!arm) {
                continue;
            }
            code.resize(code.size() - 2);
            append(code, *arm, *first.target);
            const BlockIndex end = *code.back().target;

            const std::optional<Code> other = predicated(second, second.predicate, live_in_[end]);
            if (other && other->back() == code.back()) {
                code.pop_back();
                append(code, *other, *second.target);
            } else if (*second.target != end) {
                code.back().predicate = first.predicate;
                second.predicate = {};
                code.push_back(second);
                return false;
            }
            --mentions_[end];
            return true;
        }
        return false;
    }

    /// Joins on the block that is jumped to, if no other path leads there. The threads no longer need to be gathered.
    bool absorb_next(BlockIndex index) {
        Code& code = blocks_[index].instructions;
        const BlockIndex next = *code.back().target;
        if (op_of(code.back()) != Op::Bra || next <= index) {
            return false;
        }
        const auto bracket =
            std::find_if(code.rbegin() + 1, code.rend(), [](const Instruction& inst) { return inst.target; });
        const bool is_own_join = bracket != code.rend() && op_of(*bracket) == Op::JoinAt && bracket->target == next;
        if (mentions_[next] != (is_own_join ? 2 : 1)) {
            return false;
        }

        Code following = blocks_[next].instructions;
        if (is_own_join) {
            code.erase(std::next(bracket).base());
            following.erase(following.begin());
        }
        code.pop_back();
        append(code, following, next);
        return true;
    }

    std::vector<Block>& blocks_;
    const std::vector<RegisterSet> live_in_;
    std::vector<uint32_t> mentions_;  ///< By jumps, and by the instructions that push a block's address.
};

}  // namespace

void flatten(machine::Function& function) {
    Flattener(function).run();
}

}  // namespace sheen::nv50

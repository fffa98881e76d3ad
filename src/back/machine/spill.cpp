// Wherever too many values are live, the one that lives longest goes: it is stored after each write, and loaded before
// each read. One that is only a copy of a constant needs no memory, since the copy can be made again.

#include "back/machine/spill.h"

#include "back/machine/liveness.h"

namespace sheen::machine {
namespace {

struct Span {
    Range range;
    Point last;  ///< Of its register.
    uint32_t number;
};

std::vector<bool> choose_victims(const Function& function, uint32_t goal, const std::vector<bool>& is_spillable) {
    const Liveness liveness(function);
    std::vector<Span> spans;
    for (uint32_t number = 0; number < function.register_count; ++number) {
        const Ranges& ranges = liveness.of({File::General, number});
        for (const Range range : ranges) {
            const bool may_go = number < is_spillable.size() && is_spillable[number];
            spans.push_back({range, may_go ? ranges.back().end : 0, number});
        }
    }
    std::stable_sort(spans.begin(), spans.end(),
                     [](const Span& left, const Span& right) { return left.range.start < right.range.start; });

    std::vector<bool> is_victim(function.register_count);
    std::vector<Span> live;
    for (const Span& span : spans) {
        live.push_back(span);
        std::erase_if(live,
                      [&](const Span& old) { return old.range.end <= span.range.start || is_victim[old.number]; });
        if (live.size() > goal) {
            const Span& longest = *std::ranges::max_element(live, {}, &Span::last);
            is_victim[longest.number] = longest.last != 0;
        }
    }
    return is_victim;
}

/// Where a spilled value is: at an offset in local memory, or nowhere, as a constant.
struct Home {
    uint32_t writes = 0;
    std::optional<Operand> constant;
    uint32_t offset = 0;
};

std::vector<Home> find_constants(const Function& function) {
    std::vector<Home> homes(function.register_count);
    for (const Block& block : function.blocks) {
        for (const Instruction& inst : block.instructions) {
            for_each_write(inst, [&](Register reg) {
                if (reg.is_general()) {
                    Home& home = homes[reg.number];
                    const bool is_constant = ++home.writes == 1 && inst.is_copy() && !inst.sources[0].reg;
                    home.constant = is_constant ? std::optional(inst.sources[0]) : std::nullopt;
                }
            });
        }
    }
    return homes;
}

}  // namespace

uint32_t spill(Function& function, const RegisterModel& model, uint32_t goal, const std::vector<bool>& is_spillable) {
    const std::vector<bool> is_victim = choose_victims(function, goal, is_spillable);
    const auto goes = [&](Register reg) { return reg.is_general() && is_victim[reg.number]; };

    std::vector<Home> homes = find_constants(function);
    uint32_t count = 0;
    for (uint32_t number = 0; number < homes.size(); ++number) {
        if (is_victim[number] && !homes[number].constant) {
            homes[number].offset = function.local_bytes;
            function.local_bytes += sizeof(uint32_t);
            ++count;
        }
    }

    for (Block& block : function.blocks) {
        std::vector<Instruction> rewritten;
        for (Instruction& inst : block.instructions) {
            if (inst.is_copy() && goes(inst.results[0].reg) && homes[inst.results[0].reg.number].constant) {
                continue;
            }
            for_each_read(inst, [&](Register& reg) {
                if (goes(reg)) {
                    const Home& home = homes[reg.number];
                    reg = function.new_register();
                    rewritten.push_back(home.constant ? Instruction::copy(Operand::of(reg), *home.constant)
                                                      : model.load_spilled(reg, home.offset));
                }
            });
            std::vector<Instruction> stores;
            for_each_write(inst, [&](Register& reg) {
                if (goes(reg)) {
                    const uint32_t offset = homes[reg.number].offset;
                    reg = function.new_register();
                    stores.push_back(model.store_spilled(reg, offset));
                }
            });
            rewritten.push_back(std::move(inst));
            rewritten.insert(rewritten.end(), stores.begin(), stores.end());
        }
        block.instructions = std::move(rewritten);
    }
    return count;
}

}  // namespace sheen::machine

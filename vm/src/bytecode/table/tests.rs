use fearless_simd::{Level, dispatch};

use super::*;

fn int(op: Op, a: i64, b: i64) -> i64 {
    op.evaluate([a as Slot, b as Slot, 0]).unwrap() as i64
}

fn float(op: Op, a: f64, b: f64) -> Slot {
    op.evaluate([a.to_bits(), b.to_bits(), 0]).unwrap()
}

fn edges() -> Vec<Slot> {
    let ints = [0, 1, -1, 2, 7, -7, 63, 64, i64::MAX, i64::MIN, (1 << 53) + 1];
    let floats = [-0.0, 0.5, -0.5, 3.0, -3.0, 1e300, -1e300, 9.3e18, -9.3e18, 5e-324, f64::INFINITY, f64::NAN];
    ints.iter().map(|&int| int as Slot).chain(floats.map(f64::to_bits)).collect()
}

#[test]
fn int_division_rounds_down_and_never_traps() {
    for (a, b, quotient, rest) in
        [(7, 2, 3, 1), (-7, 2, -4, 1), (7, -3, -3, -2), (-6, 3, -2, 0), (7, 0, 0, 0), (i64::MIN, -1, i64::MIN, 0)]
    {
        assert_eq!((int(Op::FloorDivideInt, a, b), int(Op::ModuloInt, a, b)), (quotient, rest), "{a} by {b}");
    }
}

#[test]
fn modulo_is_the_same_on_both_sides_of_32_bits() {
    let edges = [1, 1 << 31, 1 << 32].into_iter().flat_map(|edge: i64| edge - 1..=edge + 1);
    for (a, b) in edges.clone().flat_map(|a| edges.clone().map(move |b| (a, b))) {
        assert_eq!(int(Op::ModuloInt, a, b), a.checked_rem(b).unwrap_or(0), "{a} by {b}");
    }
}

#[test]
fn float_modulo_takes_the_sign_of_the_divisor() {
    for (a, b, rest) in [(5.5, 2.0, 1.5), (-5.5, 2.0, 0.5), (5.5, -2.0, -0.5), (-4.0, 2.0, 0.0_f64), (4.0, -2.0, -0.0)]
    {
        assert_eq!(float(Op::ModuloFloat, a, b), rest.to_bits(), "{a} by {b}");
    }
}

#[test]
fn float_modulo_is_exact_around_each_of_the_first_turns() {
    for b in [0.1_f64, 360.0, 5e-324, 1e308, f64::INFINITY] {
        for a in [1.0, 1.5, 2.0, 3.0].map(|turns| b * turns).into_iter().flat_map(|a| [a.next_down(), a, a.next_up()]) {
            let rest = f64::from_bits(float(Op::ModuloFloat, a, b));
            assert!(rest == a % b || (rest.is_nan() && (a % b).is_nan()), "{a} by {b}");
        }
    }
}

#[test]
fn floor_saturates_and_gives_zero_for_nan() {
    for (a, floor) in [(-0.5, -1), (2.0, 2), (1e300, i64::MAX), (f64::NEG_INFINITY, i64::MIN), (f64::NAN, 0)] {
        assert_eq!(float(Op::Floor, a, 0.0) as i64, floor, "{a}");
    }
}

#[test]
fn min_and_max_keep_the_first_unless_the_second_is_beyond_it() {
    for op in [Op::MinFloat, Op::MaxFloat] {
        assert_eq!(float(op, 0.0, -0.0), 0.0_f64.to_bits());
        assert_eq!(float(op, 1.0, f64::NAN), 1.0_f64.to_bits());
        assert!(f64::from_bits(float(op, f64::NAN, 1.0)).is_nan());
    }
}

#[test]
fn mixing_a_counter_gives_the_published_outputs_of_splitmix64() {
    let roll =
        |count: i64| int(Op::Mix, 1_234_567_i64.wrapping_add(count.wrapping_mul(-0x61c8_8646_80b5_83eb)), 0) as u64;
    assert_eq!([1, 2, 3].map(roll), [6_457_827_717_110_365_317, 3_203_168_211_198_807_973, 9_817_491_932_198_370_423]);
    assert_eq!([0, -1].map(|bits| f64::from_bits(int(Op::Fraction, bits, 0) as u64)), [0.0, 1.0_f64.next_down()]);
    assert_eq!([0, i64::MIN, -1].map(|bits| int(Op::Below, bits, 6)), [0, 3, 5]);
}

#[test]
fn an_opposite_comparison_holds_exactly_when_the_other_does_not() {
    for &op in Op::ALL.iter().filter(|op| op.branches().is_some()) {
        let (opposite, swapped) = op.opposite().unwrap();
        for (a, b) in edges().into_iter().flat_map(|a| edges().into_iter().map(move |b| (a, b))) {
            let inputs = if swapped { [b, a, 0] } else { [a, b, 0] };
            assert_ne!(op.evaluate([a, b, 0]), opposite.evaluate(inputs), "{op:?} of {a:#x} and {b:#x}");
        }
    }
}

/// Computes an instruction with its vector form.
struct Vectors<S>(S, [Slot; 3]);

impl<S: Simd> Visitor for Vectors<S> {
    type Output = Option<Slot>;

    fn visit<K: Kernel>(mut self) -> Self::Output {
        K::run(&mut self, &[0; 4])
    }
}

macro_rules! nothing {
    ($($method:ident)+) => { $(fn $method(&mut self, _: &Operands) -> Self::Step { None })+ };
}

impl<S: Simd> Interpreter for Vectors<S> {
    type Step = Option<Slot>;

    fn arithmetic<A: Arithmetic>(&mut self, _: &Operands) -> Self::Step {
        Some(A::vector(self.0, self.1.map(|input| u64x8::splat(self.0, input)))[3])
    }

    fn compare<C: Comparison>(&mut self, _: &Operands) -> Self::Step {
        Some(
            (C::vector(u64x8::splat(self.0, self.1[0]), u64x8::splat(self.0, self.1[1])).all_true() != C::INVERTED)
                .into(),
        )
    }

    fn jump_if<C: Comparison>(&mut self, _: &Operands) -> Self::Step {
        None
    }

    fn repeat_if<C: Comparison>(&mut self, _: &Operands) -> Self::Step {
        None
    }

    fn side_effect<E: SideEffect>(&mut self, _: &Operands) -> Self::Step {
        None
    }

    nothing!(jump repeat end load_argument load_self load_variable store_variable add_to_variable load_shared);
    nothing!(load_clock load_field store_field load_variable_of load_field_of is_running equal_text call);
    nothing!(length get_item find_key equal_list share);
}

#[test]
fn every_vector_form_equals_its_scalar_form() {
    let levels = [Level::new(), Level::baseline()].into_iter();
    #[cfg(target_arch = "x86_64")]
    let levels = levels.chain(Level::new().as_avx2().map(Level::Avx2));
    for level in levels {
        for &op in Op::ALL {
            let one_nan = |slot: Slot| match op.operands()[0] {
                Write(Float) if f64::from_bits(slot).is_nan() => f64::NAN.to_bits(),
                _ => slot,
            };
            for inputs in edges().into_iter().flat_map(|a| edges().into_iter().map(move |b| [a, b, 5])) {
                let vector = dispatch!(level, simd => specialize(op, Vectors(simd, inputs)));
                assert_eq!(vector.map(one_nan), op.evaluate(inputs).map(one_nan), "{op:?} of {inputs:x?}");
            }
        }
    }
}

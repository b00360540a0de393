//! What `impact`, `unused` and the JVM's frameworks make of Kotlin.

use crate::project::{Project, items};
use crate::{events, impact_checks};

const KILN: &str = "
-- Kiln.kt --
data class Kiln(val heat: Int) {
    fun fire(hours: Int = 1, done: () -> Unit) {}
}
interface Shelf {
    fun stack()
}
-- Potter.kt --
fun work(kiln: Kiln) {
    Kiln(1) // made
    kiln.copy(heat = 2)
    kiln.fire { } // fired
    kiln.fire(2) { }
}
class Plank : Shelf { override fun stack() {} } // own
class Cart(shelf: Shelf) : Shelf by shelf // delegated
-- Apprentice.java --
class Apprentice { Kiln kiln = new Kiln(1); } // made
";

#[test]
fn a_trailing_lambda_fills_the_last_parameter() {
    impact_checks::check(KILN, "Kiln.kt", "done:", "slowly: Boolean = false, done:");
    impact_checks::check(&KILN.replace("fired", "EDIT"), "Kiln.kt", "Int = 1", "Int");
}

#[test]
fn a_primary_constructor_is_checked_in_both_languages() {
    impact_checks::check(&KILN.replace("made", "EDIT"), "Kiln.kt", "heat: Int", "heat: Int, val size: Int");
}

#[test]
fn a_delegate_may_supply_a_new_member() {
    let fixture = KILN.replace("own", "EDIT").replace("delegated", "LOOK");
    impact_checks::check(&fixture, "Kiln.kt", "fun stack()", "fun stack()\n    fun clear()");
}

#[test]
fn what_android_and_its_tools_call_is_not_unused() {
    let project = Project::new(
        r#"
-- app/src/main/AndroidManifest.xml --
<manifest><application><receiver android:name=".Alarm" /></application></manifest>
-- app/src/main/kotlin/App.kt --
import androidx.compose.runtime.Composable
import androidx.compose.ui.tooling.preview.Preview

class Alarm : android.content.BroadcastReceiver() { override fun onReceive() { Screen().show() } }
class Screen { fun show() {}; fun hide() {} }
@dagger.Module object Bindings { @dagger.Provides fun clock() = 1 }
@Preview @Composable fun Sketch() {}
@Composable fun Banner() {}
enum class Season { DRY }
-- app/src/androidTest/kotlin/Helpers.kt --
fun helper() {}
"#,
    );
    let answer = project.json(&["unused"]);
    assert_eq!(
        Vec::from_iter(items(&answer["symbols"]).iter().map(|it| &it["name"])),
        ["hide", "Banner", "Season"]
    );
}

#[test]
fn springs_events_and_repositories() {
    let project = Project::new(
        r#"
-- schema.sql --
CREATE TABLE pots (id int, glaze_name text);
-- Pots.kt --
import jakarta.persistence.*
import org.springframework.context.ApplicationEventPublisher
import org.springframework.context.event.EventListener
import org.springframework.data.jpa.repository.*

@Entity @Table(name = "pots")
class Pot(@Id val id: Long, @Column(name = "glaze_name") var glaze: String)
interface Pots : JpaRepository<Pot, Long> {
    fun findByGlaze(wanted: String): List<Pot>
    @Query("select p from Pot p where p.glaze = :wanted") fun glazed(wanted: String): List<Pot>
}
class Fired(val pot: Pot)
class Studio(val pots: Pots, val events: ApplicationEventPublisher) {
    fun fire() = events.publishEvent(Fired(pots.findAll().first { it.glaze == "" }))
    fun rest() = events.publishEvent(Pot(1, ""))
    @EventListener fun cool(event: Fired) {}
}
"#,
    );
    events::check(&project, &[("Studio.cool", "fire")]);
    let answer = project.text(&["rename", "Pot.glaze", "finish", "--write"]);
    let text = std::fs::read_to_string(project.root.join("Pots.kt")).unwrap();
    assert!(["findByFinish", "p.finish", "it.finish"].iter().all(|it| text.contains(it)), "{answer}{text}");
    assert!(project.text(&["symbol", "pots.glaze_name"]).contains("Pot.finish"));
}
